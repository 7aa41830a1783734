package io.millrace.source.internal.steps;

import static java.util.Objects.requireNonNull;

import io.millrace.serializers.internal.binding.RowSpec;
import io.millrace.serializers.internal.cache.FileOpener;
import io.millrace.serializers.internal.cache.Opening;
import io.millrace.serializers.internal.columns.OpenRowGroup;
import io.millrace.serializers.internal.compression.Decompressor;
import io.millrace.serializers.internal.io.Expectation;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.source.internal.reader.FooterCache;
import io.millrace.splits.internal.plan.DataFile;
import io.millrace.splits.internal.steps.StepGroup;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** One reader's way into the files of one dataset. It returns to the same row groups for slice after slice. */
final class DatasetFiles {
    /** Each holds a file handle or a connection, of which there are few. */
    static final int MOST_OPEN = 16;

    /** The part of a reader's memory limit that it may spend on what it knows of row groups. */
    private static final int SHARE = 16;

    private static final long MOST_KNOWN_BYTES = 64 << 20;

    private record Key(String path, int rowGroup) {}

    private final FileOpener opener;
    private final ReaderMemory memory;
    private final Decompressor decompressor;
    private final FooterCache footers;
    private final long knownLimit;
    private long addedBytes;
    private OpenGroup.@Nullable Known latest;
    private long pageRoom;
    private boolean usedAny;
    private final Map<String, InputFile> streams = new LinkedHashMap<>(16, 0.75f, true);
    /** These hold no stream of their own, so any number may be open. */
    private final Map<String, InputFile> readAhead = new HashMap<>();

    private final Map<Key, OpenGroup.Known> known = new LinkedHashMap<>(16, 0.75f, true);

    DatasetFiles(RowSpec rows, long memoryLimit, FileOpener opener, ReaderMemory memory, Decompressor decompressor) {
        this.opener = opener;
        this.memory = memory;
        this.decompressor = decompressor;
        footers = new FooterCache(rows, memoryLimit);
        knownLimit = Math.min(memoryLimit / SHARE, MOST_KNOWN_BYTES);
    }

    /** Reading never waits for long in one place, so this is how a cancelled job stops it. */
    static void stopIfInterrupted() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("The reader is closing");
        }
    }

    /** Says how many row groups are read side by side. They share half of the memory for keeping pages. */
    void expect(int groups) {
        pageRoom = knownLimit / 2 / groups;
    }

    boolean readsAhead(StepGroup group) {
        return opener.readsAhead(new Path(group.file().path()));
    }

    /** Opens remote row groups side by side: one round of requests for their files' status, and one for their metadata. */
    void openTogether(List<StepGroup> groups) {
        Map<DataFile, List<StepGroup>> byFile = groups.stream()
                .distinct()
                .collect(Collectors.groupingBy(StepGroup::file, LinkedHashMap::new, Collectors.toList()));
        Map<String, Opening> opening = new LinkedHashMap<>();
        byFile.keySet().stream()
                .map(DataFile::path)
                .filter(path -> !readAhead.containsKey(path))
                .forEach(path -> opening.computeIfAbsent(path, name -> opener.begin(new Path(name))));
        opening.forEach((path, begun) -> readAhead.put(path, begun.file()));
        List<Expectation> expected = new ArrayList<>();
        byFile.forEach((planned, its) -> {
            InputFile file = requireNonNull(readAhead.get(planned.path()));
            expected.add(footers.expect(
                    planned,
                    file,
                    its.stream()
                            .filter(group -> factsOf(group, file) == null)
                            .map(StepGroup::place)
                            .toList()));
        });
        byFile.values().forEach(its -> its.forEach(this::open));
        expected.forEach(Expectation::close);
    }

    private OpenGroup.@Nullable Known factsOf(StepGroup group, InputFile file) {
        OpenGroup.Known facts = known.get(new Key(group.file().path(), group.index()));
        return facts != null && facts.modified == file.modified() ? facts : null;
    }

    OpenGroup open(StepGroup group) {
        stopIfInterrupted();
        InputFile file = readAhead.getOrDefault(
                group.file().path(), streams.get(group.file().path()));
        if (file == null) {
            if (streams.size() == MOST_OPEN) {
                String oldest = streams.keySet().iterator().next();
                requireNonNull(streams.remove(oldest)).close();
            }
            file = opener.open(new Path(group.file().path()));
            (file.readsAhead() ? readAhead : streams).put(group.file().path(), file);
        }
        FooterCache.Entry entry = footers.get(group.file(), file);
        OpenGroup.Known facts = factsOf(group, file);
        if (facts == null) {
            facts = new OpenGroup.Known(entry.readGroup(file, group.index(), group.place()), file.modified(), pageRoom);
            known.put(new Key(group.file().path(), group.index()), facts);
        }
        // A window may span thousands of row groups, and what is known of each grows while it is in use.
        if (latest != null) {
            addedBytes += latest.weigh();
        }
        latest = facts;
        facts.used = true;
        usedAny = true;
        if (addedBytes > knownLimit / 4) {
            forget();
        }
        return new OpenGroup(
                new OpenRowGroup(file, group.index(), facts.info, memory, decompressor, facts.pages), entry, facts);
    }

    /** Forgets the row groups that were used longest ago, as far as memory demands. */
    private void forget() {
        addedBytes = 0;
        long bytes =
                known.values().stream().mapToLong(OpenGroup.Known::heapBytes).sum();
        for (Iterator<OpenGroup.Known> oldest = known.values().iterator(); bytes > knownLimit; oldest.remove()) {
            bytes -= oldest.next().heapBytes();
        }
    }

    /** Closes the files, and keeps no more of them than memory allows. */
    void rest() {
        if (usedAny) {
            known.values().forEach(OpenGroup.Known::dropPagesUnlessUsed);
            usedAny = false;
        }
        forget();
        List<InputFile> closing = new ArrayList<>(streams.values());
        closing.addAll(readAhead.values());
        streams.clear();
        readAhead.clear();
        closing.forEach(InputFile::close);
    }
}
