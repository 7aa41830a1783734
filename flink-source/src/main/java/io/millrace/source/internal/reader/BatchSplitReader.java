package io.millrace.source.internal.reader;

import io.millrace.splits.internal.plan.RowRange;
import io.millrace.splits.internal.plan.RowSplit;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsAddition;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;

/** Reads a subtask's splits in their planned order, one batch a fetch. It runs on the fetcher's thread. */
final class BatchSplitReader implements SplitReader<Fetched, RowSplit> {
    private final RangeDecoder decoder;
    private final ReaderMetrics metrics;
    /** By sequence, each at the position fetched so far. Checkpoints hold the emitted position instead. */
    private final NavigableMap<Long, RowSplit> splits = new TreeMap<>();

    private final Set<Long> paused = new HashSet<>();
    private final Semaphore wakeUps = new Semaphore(0);
    private volatile int wantedAhead;
    private volatile boolean cancelled;

    BatchSplitReader(RangeDecoder decoder, ReaderMetrics metrics) {
        this.decoder = decoder;
        this.metrics = metrics;
    }

    @Override
    public RecordsWithSplitIds<Fetched> fetch() {
        try {
            return fetchNext();
        } catch (CancellationException e) {
            if (!cancelled) {
                throw e;
            }
            // Flink ends the fetcher next.
            splits.clear();
            return new RecordsBySplits.Builder<Fetched>().build();
        }
    }

    private RecordsWithSplitIds<Fetched> fetchNext() {
        long start = System.nanoTime();
        metrics.unblocked();
        RecordsBySplits.Builder<Fetched> records = new RecordsBySplits.Builder<>();
        RowSplit split = splits.values().stream()
                .filter(candidate -> !paused.contains(candidate.sequence()))
                .findFirst()
                .orElse(null);
        if (split == null) {
            wakeUps.acquireUninterruptibly();
            wakeUps.drainPermits();
            return records.build();
        }
        if (split.currentRange() != null) {
            // The next splits go a step further with each request that ends, also while this one waits.
            Fetched fetched = decoder.readOrAwaitNews(split);
            if (fetched != null) {
                split = fetched.after();
                records.add(split, fetched);
            }
            wantedAhead = decoder.splitsWantedAhead();
            decoder.prepare(rangesAfter(split));
        }
        if (split.currentRange() != null) {
            splits.put(split.sequence(), split);
        } else {
            splits.remove(split.sequence());
            records.addFinishedSplit(split.splitId());
            decoder.closeFile();
        }
        metrics.fetched(System.nanoTime() - start);
        return records.build();
    }

    private List<RowRange> rangesAfter(RowSplit present) {
        return splits.tailMap(present.sequence(), false).values().stream()
                .filter(split -> !paused.contains(split.sequence()))
                .map(RowSplit::currentRange)
                .filter(Objects::nonNull)
                .toList();
    }

    /** From any thread: how many splits it could have fetched while it decodes one. */
    int splitsWantedAhead() {
        return wantedAhead;
    }

    /** From any thread, before the fetcher is ended: Flink does not interrupt one that waits for a store. */
    void cancel() {
        cancelled = true;
        decoder.cancel();
    }

    @Override
    public void handleSplitsChanges(SplitsChange<RowSplit> change) {
        if (!(change instanceof SplitsAddition)) {
            throw new UnsupportedOperationException("Splits can only be added, not " + change);
        }
        change.splits().forEach(split -> splits.put(split.sequence(), split));
    }

    @Override
    public void pauseOrResumeSplits(Collection<RowSplit> toPause, Collection<RowSplit> toResume) {
        toPause.forEach(split -> paused.add(split.sequence()));
        toResume.forEach(split -> paused.remove(split.sequence()));
        paused.retainAll(splits.keySet());
    }

    /** From any thread. A fetch that is decoding returns soon by itself; only one that has nothing to read waits. */
    @Override
    public void wakeUp() {
        wakeUps.release();
    }

    @Override
    public void close() {
        decoder.close();
    }
}
