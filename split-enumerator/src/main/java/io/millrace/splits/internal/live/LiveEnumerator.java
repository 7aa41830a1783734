package io.millrace.splits.internal.live;

import io.millrace.splits.internal.enumerator.PlanningFailure;
import io.millrace.splits.internal.plan.ReadSpec;
import io.millrace.splits.internal.plan.RowRange;
import io.millrace.splits.internal.plan.RowSplit;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SupportsHandleExecutionAttemptSourceEvent;
import org.jspecify.annotations.Nullable;

/**
 * Hands out row groups as they are found, each with the watermark that its reader may emit. That is behind every group
 * that is still to be handed out, and behind the times read so far. A reader with nothing to read is sent the same
 * figure, so it does not hold time back, and none of its later rows is late for having waited.
 *
 * <p>Every method runs on the coordinator's thread. A look runs elsewhere, on values alone.
 */
public final class LiveEnumerator
        implements SplitEnumerator<LiveSplit, LiveState>, SupportsHandleExecutionAttemptSourceEvent {
    /** Discovery fills the queue to this, or to four groups a reader, and pauses until half are handed out. */
    private static final int BACKLOG = 1024;

    /** Flink allows no more subtasks. */
    private static final long MOST_READERS = 1 << 15;

    /**
     * The checkpoint that has just completed may be a savepoint that stops the job, and an event that finds its task just
     * finished would make the stop fail. So what a look or the clock brings waits this long.
     */
    private static final long CALM_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final PlanningFailure failures;
    private final SplitEnumeratorContext<LiveSplit> context;
    private final ReadSpec spec;
    private final long generation;
    private final Discovery discovery;
    private final LiveTiming timing;
    private final GroupQueue queue = new GroupQueue();
    private final DeferredFailure refusal = new DeferredFailure();

    private final WaitingReaders waiting;

    private Cursor cursor;
    private long reached;
    private @Nullable Long heldBack;
    private boolean hasLooked;
    private boolean looking;
    private boolean due = true;
    private long calmUntil;
    private boolean awaitsCalm;
    private long assigned;
    /** Flink then refuses events that name no attempt. It is a batch job, which has no use for watermarks. */
    private boolean speculative;

    // Copies for metric reporters, which have threads of their own.
    private volatile long pendingSplits;

    public LiveEnumerator(
            SplitEnumeratorContext<LiveSplit> context, LiveState state, Discovery discovery, LiveTiming timing) {
        this.context = context;
        failures = new PlanningFailure(context);
        this.discovery = discovery;
        this.timing = timing;
        waiting = new WaitingReaders(context, timing);
        calmUntil = timing.nanoClock().getAsLong();
        spec = state.spec();
        generation = state.generation() + 1;
        cursor = state.cursor();
        reached = LiveSplit.trusted(state.reached());
        hasLooked = cursor instanceof Cursor.End;
        state.pending().forEach(queue::add);
    }

    @Override
    public void start() {
        context.metricGroup().setUnassignedSplitsGauge(() -> pendingSplits);
        Duration interval = timing.interval();
        if (interval != null) {
            context.callAsync(
                    () -> true,
                    (tick, failure) -> {
                        due = true;
                        advanceUnasked();
                    },
                    interval.toMillis(),
                    interval.toMillis());
        }
        advance();
    }

    @Override
    public void addReader(int subtask) {
        failures.readerCame();
    }

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {
        waiting.add(subtask);
        advance();
    }

    @Override
    public void handleSourceEvent(int subtask, SourceEvent event) {
        if (event instanceof LiveEvents.Reached report) {
            reached = Math.max(reached, report.watermark());
        }
    }

    @Override
    public void handleSourceEvent(int subtask, int attempt, SourceEvent event) {
        speculative = true;
        handleSourceEvent(subtask, event);
    }

    @Override
    public void addSplitsBack(List<LiveSplit> splits, int subtask) {
        // The request died with the reader. Its successor asks again.
        waiting.forget(subtask);
        for (int i = splits.size() - 1; i >= 0; i--) {
            RowRange range = splits.get(i).rows().currentRange();
            if (range != null) {
                queue.addFirst(new PendingGroup(range, splits.get(i).watermark()));
            }
        }
        advance();
    }

    private void advanceUnasked() {
        long wait = calmUntil - timing.nanoClock().getAsLong();
        if (wait <= 0) {
            advance();
        } else if (!awaitsCalm) {
            awaitsCalm = true;
            lookIfDue();
            Callable<Boolean> pause = () -> {
                TimeUnit.NANOSECONDS.sleep(wait);
                return true;
            };
            context.callAsync(pause, (over, failure) -> {
                awaitsCalm = false;
                advance();
            });
        }
    }

    private void advance() {
        waiting.subtasks().forEach(this::assign);
        if (hasLooked && !speculative) {
            waiting.tell(watermark(), heldBack != null);
        }
        pendingSplits = queue.size();
        refusal.setEmitted(waiting.areAll());
        lookIfDue();
    }

    private void assign(int subtask) {
        long watermark = watermark();
        PendingGroup group = queue.poll();
        if (group != null) {
            waiting.served(subtask, watermark);
            // Flink keeps a little of every split's name for good. A reader has one of this enumerator's at a time,
            // but for a speculative attempt, which gets all of its subtask's at once.
            long serial = timing.interval() == null ? assigned++ << Integer.SIZE : 0;
            RowSplit rows = new RowSplit(serial + generation * MOST_READERS + subtask, 0, List.of(group.range()), 0);
            context.assignSplit(new LiveSplit(rows, watermark, Long.MIN_VALUE), subtask);
        } else if (cursor instanceof Cursor.End) {
            waiting.forget(subtask);
            if (watermark != Long.MIN_VALUE && !speculative) {
                context.sendEventToSourceReader(subtask, new LiveEvents.Last(watermark));
            }
            context.signalNoMoreSplits(subtask);
        }
    }

    /** Until its first look, a restored enumerator does not know what was found and had no room. */
    private long watermark() {
        long watermark = hasLooked ? Math.min(reached, Math.min(queue.hold(), waiting.hold())) : Long.MIN_VALUE;
        return heldBack == null ? watermark : Math.min(watermark, heldBack);
    }

    private void lookIfDue() {
        int backlog = Math.max(BACKLOG, 4 * context.currentParallelism());
        boolean wanted = !hasLooked || ((due || heldBack != null) && queue.size() <= backlog / 2);
        if (looking || !wanted || cursor instanceof Cursor.End) {
            return;
        }
        looking = true;
        due &= heldBack != null;
        Cursor from = cursor;
        int room = backlog - queue.size();
        long lowestHold = hasLooked ? reached : Long.MIN_VALUE;
        context.callAsync(() -> discovery.look(from, room, lowestHold), this::onLooked);
    }

    private void onLooked(Discovery.Look look, @Nullable Throwable failure) {
        if (failure != null && cursor instanceof Cursor.Commits) {
            // The table cannot be followed further, so no other look begins.
            refusal.defer(failure);
            advance();
            return;
        }
        if (failures.report(failure)) {
            return;
        }
        looking = false;
        hasLooked = true;
        cursor = look.cursor();
        heldBack = look.heldBack();
        look.groups().forEach(queue::add);
        advanceUnasked();
    }

    @Override
    public LiveState snapshotState(long checkpointId) {
        refusal.onSnapshot(checkpointId);
        return new LiveState(spec, generation, cursor, queue.toList(), reached);
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) {
        calmUntil = timing.nanoClock().getAsLong() + CALM_NANOS;
        refusal.onCheckpointComplete(checkpointId);
    }

    @Override
    public void close() {
        // The coordinator interrupts a look, which then stops its own threads.
    }
}
