package io.millrace.source.internal.reader;

import static java.util.Objects.requireNonNull;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.internal.cache.FileOpener;
import io.millrace.serializers.internal.columns.OpenRowGroup;
import io.millrace.serializers.internal.compression.Decompressor;
import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.serializers.internal.io.ReadCounters;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.serializers.internal.rows.RowReader;
import io.millrace.source.internal.ReadOptions;
import io.millrace.source.internal.live.LiveOptions;
import io.millrace.splits.internal.discovery.FileLister;
import io.millrace.splits.internal.plan.DatasetRead;
import io.millrace.splits.internal.plan.RowRange;
import io.millrace.splits.internal.plan.RowSplit;
import io.millrace.tensors.TensorBatch;
import java.io.FileNotFoundException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Decodes splits one after another, with one set of buffers for all. Of remote files, it has the next ones fetched meanwhile. */
public final class RangeDecoder implements AutoCloseable {
    private static final int MOST_SPLITS_AHEAD = 8;
    /** A reader takes one more split ahead for so many that it has read, so that few splits still go round all readers. */
    private static final int READ_PER_SPLIT_AHEAD = 2;

    private record Open(RowRange range, UpcomingRange begun, RowReader reader) {}

    private final DatasetRead read;
    private final FooterCache footers;
    private final ReadableConfig options;
    private final FileOpener opener;
    private final Decompressor decompressor = new Decompressor();
    private ReaderMemory memory;
    private @Nullable Open open;
    private final List<UpcomingRange> upcoming = new ArrayList<>();
    private long rangesBegun;

    public RangeDecoder(DatasetRead read, ReadableConfig options, ReadCounters counters) {
        this.read = read;
        this.options = options;
        opener = ReadOptions.newOpener(options, counters);
        // One pass in order is soon done with a file, and a watched folder would fill the cache with deleted ones.
        boolean returnsToFiles = read.spec().epochs() != 1 || read.spec().seed() != null;
        footers = new FooterCache(
                read.rows(), ReadOptions.readerMemory(options), returnsToFiles ? Integer.MAX_VALUE : 64);
        memory = ReadOptions.newMemory(options);
    }

    /** The next rows of a split that is not finished. One that goes on where the last call stopped costs nothing to begin. */
    public Fetched read(RowSplit split) {
        return requireNonNull(read(split, false));
    }

    /** As {@link #read}, but while the first bytes are on their way, it returns null whenever a request ends. */
    @Nullable
    Fetched readOrAwaitNews(RowSplit split) {
        return read(split, true);
    }

    private @Nullable Fetched read(RowSplit split, boolean yields) {
        RowRange range = requireNonNull(split.currentRange());
        try {
            RowReader reader = readerFor(range);
            if (yields && reader.awaitNews()) {
                return null;
            }
            TensorBatch batch = reader.read(split.epoch());
            long position = reader.position();
            open = new Open(range.startingAt(position), requireNonNull(open).begun(), reader);
            return new Fetched(batch, split.at(split.position() + position - range.from()), 0, 0);
        } catch (DatasetException e) {
            boolean gone = LiveOptions.watches(options) && isGone(e);
            if (gone
                    && FileLister.isInMissingFolder(
                            read.spec().locations(), new Path(range.file().path()))) {
                throw new DatasetException(
                        e.getMessage() + " The watched folder is not there. Bring it back, or make it anew.", e);
            } else if (gone && !options.get(LiveOptions.SKIP_DELETED_FILES)) {
                throw new DatasetException(
                        InputFile.nameOf(new Path(range.file().path()))
                                + " was deleted or replaced before all its rows were read and checkpointed. Put it back, and keep files longer;"
                                + " or set skip-deleted-files to go on without those rows.",
                        e);
            } else if (!gone && (!read.skipsDamaged() || BadDataException.kindOf(e) != BadDataException.Kind.DAMAGED)) {
                throw e;
            }
            closeFile();
            prepare(List.of());
            // What was borrowed when the failure came is never given back.
            memory = ReadOptions.newMemory(options);
            LoggerFactory.getLogger(RangeDecoder.class)
                    .warn(
                            "Skipping the last {} rows of a {} row group: {}",
                            range.rows(),
                            gone ? "deleted" : "damaged",
                            e.getMessage());
            TensorBatch none = TensorBatch.builder(read.spec().schema()).build().withEpoch(split.epoch());
            return new Fetched(
                    none, split.at(split.position() + range.rows()), gone ? 0 : range.rows(), gone ? range.rows() : 0);
        }
    }

    private static boolean isGone(DatasetException failure) {
        return failure.getCause() instanceof FileNotFoundException || failure.getCause() instanceof NoSuchFileException;
    }

    private RowReader readerFor(RowRange range) {
        if (open != null && open.range().equals(range)) {
            return open.reader();
        }
        closeFile();
        UpcomingRange next = upcoming.stream()
                .filter(each -> each.range.equals(range))
                .findFirst()
                .orElseGet(() -> new UpcomingRange(range, opener, footers));
        upcoming.remove(next);
        rangesBegun++;
        try {
            open = new Open(range, next, next.reader(file -> newReader(range, file)));
            return open.reader();
        } finally {
            if (open == null) {
                next.close();
            }
        }
    }

    private RowReader newReader(RowRange range, InputFile file) {
        FooterCache.Entry entry = footers.get(range.file(), file);
        OpenRowGroup group = new OpenRowGroup(
                file, range.rowGroup(), entry.readGroup(file, range.rowGroup(), range.place()), memory, decompressor);
        return new RowReader(group, entry.binding(), entry.deleted(), range.from(), range.to());
    }

    /** Says which ranges follow the present one, and has the remote ones among the first of them fetched in that order. */
    void prepare(List<RowRange> ranges) {
        int kept = 0;
        while (kept < Math.min(ranges.size(), upcoming.size())
                && upcoming.get(kept).range.equals(ranges.get(kept))) {
            kept++;
        }
        while (upcoming.size() > kept) {
            upcoming.remove(upcoming.size() - 1).close();
        }
        for (RowRange range : ranges.subList(kept, Math.min(ranges.size(), MOST_SPLITS_AHEAD))) {
            if (!opener.readsAhead(new Path(range.file().path()))) {
                break;
            }
            upcoming.add(new UpcomingRange(range, opener, footers));
        }
        boolean inTurn = open == null || open.reader().isUnderWay();
        for (UpcomingRange next : upcoming) {
            next.advance(inTurn ? file -> newReader(next.range, file) : null);
            RowReader reader = next.readerIfAny();
            inTurn = reader != null && reader.isUnderWay();
        }
    }

    /** How many splits are worth having beside the present one: none until all of that is asked for, or if it is local. */
    int splitsWantedAhead() {
        if (open == null
                || open.reader().bytesReadAhead() == 0
                || !open.reader().isUnderWay()) {
            return 0;
        }
        long fitting = ReadOptions.readAhead(options) / 2 / open.reader().bytesReadAhead();
        // One more than fit, whose status and metadata then come while the pages of the others do.
        return (int) Math.min(MOST_SPLITS_AHEAD, 1 + Math.min(fitting, rangesBegun / READ_PER_SPLIT_AHEAD));
    }

    /** From any thread: has a read that waits for a store throw a {@code CancellationException}. */
    void cancel() {
        opener.cancel();
    }

    void closeFile() {
        Open closing = open;
        open = null;
        if (closing != null) {
            closing.begun().close();
        }
    }

    @Override
    public void close() {
        try (decompressor;
                opener) {
            opener.cancel();
            closeFile();
            prepare(List.of());
        }
    }
}
