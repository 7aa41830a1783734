package io.millrace.source.internal.converted;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.connector.source.SourceReader;

/**
 * Passes alignment's pauses on to a reader only while it has several splits. A lone split needs none, since Flink stops
 * polling a reader that is ahead. Flink 2.2 asks all the same, which fails a reader that cannot pause, as its own
 * FileSource's cannot. That one then restarts with several files at hand, and reads them in any order.
 */
final class SplitPauses {
    private final SourceReader<?, ?> reader;
    private final Set<String> splits = new HashSet<>();
    private final Set<String> deferred = new HashSet<>();
    private final Set<String> paused = new HashSet<>();

    SplitPauses(SourceReader<?, ?> reader) {
        this.reader = reader;
    }

    /** The reader has this split by now. */
    void added(String splitId) {
        if (splits.add(splitId)) {
            pauseOrResume(List.of(), List.of());
        }
    }

    void finished(String splitId) {
        splits.remove(splitId);
        deferred.remove(splitId);
        paused.remove(splitId);
    }

    void pauseOrResume(Collection<String> toPause, Collection<String> toResume) {
        deferred.addAll(toPause);
        deferred.removeAll(toResume);
        List<String> pausing = splits.size() > 1 ? List.copyOf(deferred) : List.of();
        List<String> resuming = toResume.stream().filter(paused::contains).toList();
        pausing.forEach(deferred::remove);
        paused.addAll(pausing);
        resuming.forEach(paused::remove);
        if (!pausing.isEmpty() || !resuming.isEmpty()) {
            reader.pauseOrResumeSplits(pausing, resuming);
        }
    }
}
