package io.millrace.source.internal.converted;

import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.internal.time.RowTimes;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.jspecify.annotations.Nullable;

/**
 * A reader's timestamps, watermarks and idleness, from a column. Flink combines the splits' watermarks and aligns them.
 *
 * <p>Idleness is not left to {@code WatermarkStrategy.withIdleness}, because a HybridSource has one strategy for all its
 * parts, and that would use up its timeout during the first. For the task's thread.
 */
final class ColumnTime implements AutoCloseable {
    private static final String NO_SPLIT = "millrace-no-split";

    private static final class Split {
        long heard;
        boolean paused;
        boolean idle;
    }

    private final TimeColumn column;
    private final ListeningClock clock;
    private final Map<String, Split> splits = new HashMap<>();
    /** When the reader last had a record, or a split came, went or was resumed. */
    private long heard;
    /** What Flink was last told of the reader, which at first is whatever an earlier part of a HybridSource left. */
    private boolean active;
    /** No split can be idle before this time. */
    private long nextLook;

    ColumnTime(TimeColumn column, LongSupplier nanos) {
        this.column = column;
        clock = new ListeningClock(nanos, column.noSplitTimeoutNanos() / 4);
    }

    void added(String splitId) {
        if (!splits.containsKey(splitId)) {
            splits.put(splitId, new Split());
            hear(splitId);
            clock.wake();
        }
    }

    void finished(String splitId) {
        splits.remove(splitId);
        hear(null);
    }

    void pauseOrResume(Collection<String> toPause, Collection<String> toResume) {
        for (String splitId : toPause) {
            splits.getOrDefault(splitId, new Split()).paused = true;
        }
        for (String splitId : toResume) {
            splits.getOrDefault(splitId, new Split()).paused = false;
            hear(splitId);
        }
    }

    private void hear(@Nullable String splitId) {
        heard = clock.now();
        Split split = splits.get(splitId);
        if (split != null) {
            split.heard = heard;
        }
    }

    void beginPoll(ReaderOutput<?> output) {
        clock.resume();
        if (!isQuiet()) {
            activate(output);
        }
    }

    /** The batch is empty if the conversion left out all its records, which still show that their split is alive. */
    void emit(TensorBatch batch, @Nullable String splitId, ReaderOutput<TensorBatch> output) {
        SourceOutput<TensorBatch> target = splitId == null ? output : output.createOutputForSplit(splitId);
        hear(splitId);
        activate(output);
        Split split = splits.get(splitId);
        if (split != null && split.idle) {
            split.idle = false;
            target.markActive();
        }
        if (batch.rowCount() > 0) {
            RowTimes times = RowTimes.of(batch, column.name());
            clock.pause();
            target.collect(batch, times.earliest());
            target.emitWatermark(new Watermark(
                    RowTimes.watermarkBefore(times.latest(), column.delay().toMillis())));
            clock.resume();
        }
    }

    void endPoll(ReaderOutput<?> output, boolean ended) {
        clock.pause();
        if (ended) {
            // Flink drops an idle reader's watermarks, even the last one, which closes all windows.
            activate(output);
            return;
        }
        boolean goesIdle = active && isQuiet();
        if (goesIdle || clock.now() >= nextLook) {
            nextLook = clock.now() + column.noSplitTimeoutNanos() / 8;
            markQuietSplits(output);
        }
        if (goesIdle) {
            active = false;
            // Flink takes a reader for idle once it has heard so from its splits and from its own output.
            if (splits.isEmpty()) {
                output.createOutputForSplit(NO_SPLIT).markIdle();
                output.releaseOutputForSplit(NO_SPLIT);
            }
            output.markIdle();
        }
    }

    private void markQuietSplits(ReaderOutput<?> output) {
        splits.forEach((splitId, split) -> {
            if (!split.idle && !split.paused && clock.now() - split.heard >= column.splitTimeoutNanos()) {
                split.idle = true;
                output.createOutputForSplit(splitId).markIdle();
            }
        });
    }

    private boolean isQuiet() {
        long timeout = splits.isEmpty() ? column.noSplitTimeoutNanos() : column.splitTimeoutNanos();
        return clock.now() - heard >= timeout && splits.values().stream().noneMatch(split -> split.paused);
    }

    private void activate(ReaderOutput<?> output) {
        if (!active) {
            active = true;
            output.markActive();
        }
    }

    /** Done when the reader is available, or it is time to look for quiet splits. */
    CompletableFuture<Void> orDue(CompletableFuture<Void> available) {
        return clock.await(available);
    }

    @Override
    public void close() {
        clock.close();
    }
}
