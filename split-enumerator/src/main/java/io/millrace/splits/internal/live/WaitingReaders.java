package io.millrace.splits.internal.live;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;

/** The readers that have asked for a split, and what they are told of time meanwhile. */
final class WaitingReaders {
    /** How long after a woken reader's split the other readers still wait, since its rows may be in a network buffer. */
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** A user's periodic watermark ends a reader's idleness, so it is told again after so many seconds of waiting. */
    private static final long[] REMINDERS = {1, 5, 25, 125};

    private static final class Waiter {
        private final long since;
        private long watermark = Long.MIN_VALUE;
        private boolean idle;
        /** It may still be: Flink does not poll a reader that alignment or back-pressure holds up. */
        private boolean wasIdle;

        private int reminders;

        Waiter(long since) {
            this.since = since;
        }
    }

    private final SplitEnumeratorContext<?> context;
    private final LiveTiming timing;
    private final Map<Integer, Waiter> waiters = new LinkedHashMap<>();

    /** The watermarks of splits that woke idle readers. Others could pass them before Flink hears of the waking. */
    private final Map<Integer, Long> woken = new HashMap<>();

    private long graceHold = Long.MAX_VALUE;
    private long graceSince;
    private long lastRequest;

    WaitingReaders(SplitEnumeratorContext<?> context, LiveTiming timing) {
        this.context = context;
        this.timing = timing;
    }

    void add(int subtask) {
        lastRequest = timing.nanoClock().getAsLong();
        waiters.put(subtask, new Waiter(lastRequest));
        Long hold = woken.remove(subtask);
        if (hold != null) {
            graceHold = Math.min(hold, graceHold());
            graceSince = lastRequest;
        }
    }

    /** It has failed, or has been told that there are no more splits. */
    void forget(int subtask) {
        waiters.remove(subtask);
        woken.remove(subtask);
    }

    /** It has been given a split with this watermark. */
    void served(int subtask, long watermark) {
        Waiter waiter = requireNonNull(waiters.remove(subtask));
        if (waiter.wasIdle) {
            woken.put(subtask, Math.max(watermark, waiter.watermark));
        }
    }

    /** In the order in which they asked. */
    List<Integer> subtasks() {
        waiters.keySet().retainAll(context.registeredReaders().keySet());
        return List.copyOf(waiters.keySet());
    }

    boolean areAll() {
        return waiters.size() == context.currentParallelism();
    }

    /** What no reader's watermark may pass for now. */
    long hold() {
        return woken.values().stream().reduce(graceHold(), Math::min);
    }

    private long graceHold() {
        return timing.nanoClock().getAsLong() - graceSince < GRACE_NANOS ? graceHold : Long.MAX_VALUE;
    }

    /** Sends each what is new to it. None is idle while {@code moreIsKnown}. */
    void tell(long watermark, boolean moreIsKnown) {
        long now = timing.nanoClock().getAsLong();
        Duration timeout = timing.idleTimeout();
        boolean timedOut = timeout != null
                && areAll()
                && Duration.ofNanos(now - lastRequest).compareTo(timeout) >= 0;
        boolean idle = !moreIsKnown && (timedOut || !timing.timed());
        waiters.forEach((subtask, waiter) -> {
            boolean remind = !timing.timed()
                    && waiter.reminders < REMINDERS.length
                    && TimeUnit.NANOSECONDS.toSeconds(now - waiter.since) >= REMINDERS[waiter.reminders];
            if (remind || watermark > waiter.watermark || idle != waiter.idle) {
                context.sendEventToSourceReader(subtask, new LiveEvents.Lull(watermark, idle));
                waiter.watermark = Math.max(watermark, waiter.watermark);
                waiter.idle = idle;
                waiter.wasIdle |= idle;
                waiter.reminders += remind ? 1 : 0;
            }
        });
    }
}
