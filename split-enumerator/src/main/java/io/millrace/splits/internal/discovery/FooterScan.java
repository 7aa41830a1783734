package io.millrace.splits.internal.discovery;

import static java.util.Objects.requireNonNull;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.internal.footer.Footer;
import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.InputFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reads many footers of a dataset at once, and keeps only what the caller makes of each. */
public final class FooterScan {
    /** Up to so many files, reading every footer in full takes too little time to be worth sparing. */
    public static final int FEW = 100;

    /** What was made of a footer, or why it could not be read. */
    public record Outcome<T>(@Nullable T result, @Nullable DatasetException fault) {}

    private final Dataset dataset;
    private final Function<ListedFile, Footer> reader;
    private final boolean skipsDamaged;
    private final Notices notices;
    private final boolean watched;

    public FooterScan(Dataset dataset, long memoryLimit, boolean skipsDamaged, Notices notices) {
        this(dataset, memoryLimit, skipsDamaged, notices, false);
    }

    /** If the files are {@code watched}, any fault is left to the watch, which can tell what is unfinished or has gone. */
    public FooterScan(Dataset dataset, long memoryLimit, boolean skipsDamaged, Notices notices, boolean watched) {
        this(dataset, file -> file.readFooter(memoryLimit), skipsDamaged, notices, watched);
    }

    private FooterScan(
            Dataset dataset,
            Function<ListedFile, Footer> reader,
            boolean skipsDamaged,
            Notices notices,
            boolean watched) {
        this.watched = watched;
        this.dataset = dataset;
        this.reader = reader;
        this.skipsDamaged = skipsDamaged;
        this.notices = notices;
    }

    /** The same scan with another way to read a footer. */
    public FooterScan reading(Function<InputFile, Footer> other) {
        return new FooterScan(
                dataset,
                file -> {
                    try (InputFile input = file.open()) {
                        return other.apply(input);
                    }
                },
                skipsDamaged,
                notices,
                watched);
    }

    /** Evenly spaced, with the first and the last, since a schema mostly changes with time and names sort by it. */
    public static List<ListedFile> spread(List<ListedFile> files, int most) {
        if (files.size() <= most) {
            return files;
        }
        return LongStream.range(0, most)
                .mapToObj(i -> files.get((int) (i * (files.size() - 1) / (most - 1))))
                .toList();
    }

    /**
     * The results in the files' order, without the files that may be passed over. If several files fail, the first
     * one's failure is thrown.
     */
    public <T> List<T> map(List<ListedFile> files, BiFunction<ListedFile, Footer, T> digest) {
        return watched
                ? mapSound(files, digest)
                : sift(
                        files,
                        each(files, digest),
                        dataset::promisesParquet,
                        dataset.files().size() == 1);
    }

    /**
     * As {@link #map}, for a dataset that is one part of a larger one and was listed some time ago. A file that has been
     * replaced since has no footer where the old one ended, and must not pass for a damaged one.
     */
    public <T> List<T> mapPart(boolean fromLog, BiFunction<ListedFile, Footer, T> digest) {
        List<ListedFile> files = dataset.files();
        List<Outcome<T>> outcomes = each(files, digest);
        for (int i = 0; i < files.size(); i++) {
            ListedFile file = files.get(i);
            ListedFile now = outcomes.get(i).fault() == null ? file : file.asItIsNow();
            if (now != null && now.length() != file.length()) {
                throw new DatasetException(file.name() + " has changed since it was listed: it had " + file.length()
                        + " bytes, and has " + now.length() + ". Put it back, or start without the state.");
            }
        }
        return sift(files, outcomes, file -> fromLog || dataset.promisesParquet(file), false);
    }

    /** The results of the files that can be read. For files whose rows are not wanted, so that a fault costs nothing. */
    public <T> List<T> mapSound(List<ListedFile> files, BiFunction<ListedFile, Footer, T> digest) {
        return each(files, digest).stream()
                .map(Outcome::result)
                .filter(Objects::nonNull)
                .toList();
    }

    /** An outcome for each of the files, in their order. */
    public <T> List<Outcome<T>> each(List<ListedFile> files, BiFunction<ListedFile, Footer, T> digest) {
        try (Workers workers = new Workers("millrace-footers")) {
            return workers.map(files, file -> read(file, digest));
        }
    }

    /** What the dataset's first sound file gives, for when no other is to be read. */
    public <T> T first(BiFunction<ListedFile, Footer, T> digest) {
        String fault = "";
        for (ListedFile file : dataset.files()) {
            Outcome<T> outcome = read(file, digest);
            if (outcome.fault() == null) {
                return requireNonNull(outcome.result());
            }
            fault = fault.isEmpty() ? " " + outcome.fault().getMessage() : fault;
        }
        if (watched) {
            throw new DatasetException(dataset.name() + " has no finished Parquet file yet, so its columns are unknown."
                    + " Declare a schema, with any columns that the filter names.");
        }
        throw new DatasetException(dataset.name() + " has no Parquet files that can be read." + fault);
    }

    /** As {@link #first}, for a caller that can do without a file. */
    public <T> Optional<T> firstIfAny(BiFunction<ListedFile, Footer, T> digest) {
        return dataset.files().stream()
                .map(file -> read(file, digest).result())
                .filter(Objects::nonNull)
                .findFirst();
    }

    private <T> Outcome<T> read(ListedFile file, BiFunction<ListedFile, Footer, T> digest) {
        Footer footer;
        try {
            footer = reader.apply(file);
        } catch (DatasetException e) {
            return new Outcome<>(null, e);
        }
        return new Outcome<>(digest.apply(file, footer), null);
    }

    private <T> List<T> sift(
            List<ListedFile> files, List<Outcome<T>> outcomes, Predicate<ListedFile> promised, boolean lone) {
        List<T> results = new ArrayList<>();
        List<String> foreign = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            Outcome<T> outcome = outcomes.get(i);
            DatasetException fault = outcome.fault();
            if (fault == null) {
                results.add(requireNonNull(outcome.result()));
                continue;
            }
            BadDataException.Kind kind = BadDataException.kindOf(fault);
            if (kind == BadDataException.Kind.FOREIGN && !promised.test(files.get(i))) {
                foreign.add(files.get(i).name());
            } else if (kind == BadDataException.Kind.OTHER || lone) {
                throw fault;
            } else if (skipsDamaged) {
                notices.skipped(fault);
            } else {
                throw new DatasetException(
                        fault.getMessage() + " The option skip-damaged-files reads the rest.", fault);
            }
        }
        notices.passedOver(foreign, "not Parquet");
        return results;
    }
}
