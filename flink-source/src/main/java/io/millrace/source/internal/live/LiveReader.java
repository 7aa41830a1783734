package io.millrace.source.internal.live;

import static java.util.Objects.requireNonNull;

import io.millrace.source.internal.reader.BatchSourceReader;
import io.millrace.source.internal.reader.StoppableReader;
import io.millrace.splits.internal.live.LiveEvents;
import io.millrace.splits.internal.live.LiveSplit;
import io.millrace.splits.internal.plan.DatasetRead;
import io.millrace.splits.internal.plan.RowSplit;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.Counter;
import org.jspecify.annotations.Nullable;

/** Adds time to a reader of row groups: it emits the lowest watermark of its splits, or what it is told while it has none. */
final class LiveReader<T> implements SourceReader<T, LiveSplit>, StoppableReader {

    private final SourceReaderContext context;
    private final BatchSourceReader<T> rows;
    private final boolean watches;
    private final Counter lateRecords;

    /** Those that it has got since it last had none, as they came. */
    private final Map<String, LiveSplit> splits = new HashMap<>();

    private @Nullable ReaderOutput<T> mainOutput;
    private long watermark = Long.MIN_VALUE;
    private long emitted = Long.MIN_VALUE;
    private long reached = Long.MIN_VALUE;
    private long last = Long.MIN_VALUE;
    private long lastSequence;
    private boolean started;
    private boolean idle;
    private boolean markedIdle;

    LiveReader(SourceReaderContext context, DatasetRead read, ReadableConfig options, TimedEmitter<T> emitter) {
        this.context = context;
        watches = LiveOptions.watches(options);
        lateRecords = context.metricGroup().counter("numLateRecords");
        rows = BatchSourceReader.create(
                context,
                read,
                options,
                (batch, split, ofSplit) -> {
                    // Flink drops a split's watermark generator with the split, often before it has emitted anything.
                    SourceOutput<T> counted = new LateCounter<>(requireNonNull(mainOutput), emitted, lateRecords);
                    reached = Math.max(reached, emitter.emit(batch, split, counted));
                },
                this::beforeAsking);
    }

    private void beforeAsking() {
        splits.clear();
        if (reached != Long.MIN_VALUE) {
            context.sendSourceEventToCoordinator(new LiveEvents.Reached(reached));
        }
    }

    @Override
    public void start() {
        // The first poll starts it. A HybridSource adds restored splits only after this call, so a reader that
        // asked now could get a second split from the same enumerator, and have two of one name.
    }

    @Override
    public void addSplits(List<LiveSplit> added) {
        for (LiveSplit given : added) {
            LiveSplit split = started ? given : given.restored();
            splits.put(split.splitId(), split);
            reached = Math.max(reached, split.reached());
            lastSequence = split.rows().sequence();
        }
        watermark =
                splits.values().stream().mapToLong(LiveSplit::watermark).min().orElse(watermark);
        idle = false;
        rows.addSplits(added.stream().map(LiveSplit::rows).toList());
        rows.wakeUp();
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        if (event instanceof LiveEvents.Lull lull) {
            watermark = lull.watermark();
            idle = lull.idle();
            // A user's generator may have made it active again since.
            markedIdle &= !idle;
            rows.wakeUp();
        } else if (event instanceof LiveEvents.Last end) {
            last = end.watermark();
        }
    }

    @Override
    public InputStatus pollNext(ReaderOutput<T> output) throws Exception {
        mainOutput = output;
        if (!started) {
            started = true;
            rows.start();
        }
        if (markedIdle && !idle) {
            output.markActive();
            markedIdle = false;
        }
        if (watermark > emitted) {
            emitted = watermark;
            output.emitWatermark(new Watermark(watermark));
            markedIdle = false;
        }
        if (idle && !markedIdle) {

            output.markIdle();
            markedIdle = true;
        }
        InputStatus status = rows.pollNext(output);
        if (status == InputStatus.END_OF_INPUT && last > emitted) {
            // Any sooner, alignment could stop the polls before the end is reported.
            emitted = last;
            output.emitWatermark(new Watermark(last));
        }
        return status;
    }

    @Override
    public List<LiveSplit> snapshotState(long checkpointId) {
        List<RowSplit> open = rows.snapshotState(checkpointId);
        if (open.isEmpty() && watches && reached != Long.MIN_VALUE) {
            // The enumerator may have taken its snapshot before it heard of this time, and no later file may come.
            return List.of(new LiveSplit(new RowSplit(lastSequence, 0, List.of(), 0), Long.MIN_VALUE, reached));
        }
        return open.stream()
                .map(split -> new LiveSplit(
                        split, requireNonNull(splits.get(split.splitId())).watermark(), reached))
                .toList();
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return started ? rows.isAvailable() : CompletableFuture.completedFuture(null);
    }

    @Override
    public void notifyNoMoreSplits() {
        rows.notifyNoMoreSplits();
    }

    @Override
    public void pauseOrResumeSplits(Collection<String> toPause, Collection<String> toResume) {
        rows.pauseOrResumeSplits(toPause, toResume);
    }

    @Override
    public long emittedRows() {
        return rows.emittedRows();
    }

    @Override
    public boolean awaitsEnumerator() {
        return rows.awaitsEnumerator();
    }

    @Override
    public void close() throws Exception {
        rows.close();
    }
}
