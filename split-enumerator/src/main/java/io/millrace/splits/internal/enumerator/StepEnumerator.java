package io.millrace.splits.internal.enumerator;

import static java.util.Objects.requireNonNull;

import io.millrace.splits.internal.discovery.Notices;
import io.millrace.splits.internal.order.StepSchedule;
import io.millrace.splits.internal.state.WorkSerializer;
import io.millrace.splits.internal.steps.CountSplit;
import io.millrace.splits.internal.steps.CountedPlan;
import io.millrace.splits.internal.steps.SplitCutter;
import io.millrace.splits.internal.steps.StepGroup;
import io.millrace.splits.internal.steps.StepRead;
import io.millrace.splits.internal.steps.StepSplit;
import io.millrace.splits.internal.steps.Work;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SupportsHandleExecutionAttemptSourceEvent;
import org.jspecify.annotations.Nullable;

/**
 * Speaks Flink's side of the source protocol for planned steps: it has the footers read, has the readers count what
 * those leave open, and then gives runs of batches to whoever asks. Every method runs on the coordinator's thread.
 */
public final class StepEnumerator
        implements SplitEnumerator<Work, StepState>, SupportsHandleExecutionAttemptSourceEvent {
    private final PlanningFailure failures;
    private final SplitEnumeratorContext<Work> context;
    private final StepRead read;
    private final Callable<List<List<StepGroup>>> planner;
    private final Notices notices;
    private final Set<Integer> waiting = new LinkedHashSet<>();

    /** Earliest first, since a consumer may be waiting for it. */
    private final Queue<StepSplit> returned = new PriorityQueue<>(Comparator.comparingLong(StepSplit::sequence));

    private @Nullable CountingPass counting;
    private @Nullable CountedPlan plan;
    private @Nullable SplitCutter cutter;
    private long sequence;
    private long batch;

    // Copies for metric reporters, which have threads of their own.
    private volatile long uncounted;
    private volatile long stepsPerEpoch;
    private volatile long dropped;
    private volatile int epoch;

    public StepEnumerator(
            SplitEnumeratorContext<Work> context,
            StepRead read,
            StepState state,
            Callable<List<List<StepGroup>>> planner,
            Notices notices) {
        this.context = context;
        failures = new PlanningFailure(context);
        this.read = read;
        this.planner = planner;
        this.notices = notices;
        StepState.Progress progress = state.progress();
        if (progress != null) {
            begin(new CountedPlan(read, state.datasets(), progress.start()));
            sequence = progress.sequence();
            batch = progress.batch();
            returned.addAll(progress.returned());
        } else if (!state.datasets().isEmpty()) {
            counting = new CountingPass(state.datasets(), read.windows() != null);
        }
    }

    @Override
    public void start() {
        context.metricGroup().gauge("numRowGroupsToCount", () -> uncounted);
        context.metricGroup().gauge("stepsPerEpoch", () -> stepsPerEpoch);
        context.metricGroup().gauge("numRowsDropped", () -> dropped);
        context.metricGroup().gauge("epoch", () -> epoch);
        if (plan == null && counting == null) {
            context.callAsync(planner, this::onPlanned);
        }
        assign();
    }

    private void onPlanned(List<List<StepGroup>> datasets, @Nullable Throwable failure) {
        if (failures.report(failure)) {
            return;
        }
        counting = new CountingPass(datasets, read.windows() != null);
        assign();
    }

    private void begin(CountedPlan counted) {
        plan = counted;
        cutter = new SplitCutter(counted);
        batch = cutter.firstBatch();
        counting = null;
        counted.announce(notices);
        stepsPerEpoch = counted.schedule().stepsPerEpoch();
        if (counted.schedule().droppedPerEpoch() > 0) {
            notices.warn("Dropping the last " + counted.schedule().droppedPerEpoch() + " of each epoch's "
                    + counted.schedule().epochRows() + " rows, which do not fill a step.");
        }
    }

    @Override
    public void addReader(int subtask) {
        failures.readerCame();
    }

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {
        waiting.add(subtask);
        assign();
    }

    @Override
    public void handleSourceEvent(int subtask, int attempt, SourceEvent event) {
        handleSourceEvent(subtask, event);
    }

    @Override
    public void handleSourceEvent(int subtask, SourceEvent event) {
        if (event instanceof StepEvents.Counted counted && counting != null) {
            counting.record(subtask, counted);
            assign();
        } else if (event instanceof StepEvents.ContentsWanted wanted
                && context.registeredReaders().containsKey(subtask)) {
            StepSplit split =
                    requireNonNull(cutter).fill(new StepSplit(wanted.sequence(), wanted.from(), wanted.to(), null));
            try {
                context.sendEventToSourceReader(
                        subtask, new StepEvents.Filled(new WorkSerializer(read.batching()).serialize(split)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Override
    public void addSplitsBack(List<Work> splits, int subtask) {
        // The request died with the reader. Its successor asks again.
        waiting.remove(subtask);
        if (counting != null) {
            counting.readerFailed(subtask);
        }
        for (Work work : splits) {
            if (work instanceof StepSplit split) {
                returned.add(split.with(null));
            }
        }
        assign();
    }

    private void assign() {
        waiting.retainAll(context.registeredReaders().keySet());
        uncounted = counting == null ? 0 : counting.census().uncounted();
        if (counting != null && uncounted == 0) {
            begin(new CountedPlan(read, counting.census().datasets(), null));
        }
        if (counting != null) {
            assignCounts(counting);
        } else if (plan != null) {
            assignSteps(plan.schedule(), requireNonNull(cutter));
        }
    }

    private void assignCounts(CountingPass pass) {
        for (Iterator<Integer> readers = waiting.iterator(); readers.hasNext(); ) {
            int subtask = readers.next();
            CountSplit split = pass.next(subtask);
            if (split != null) {
                context.assignSplit(split, subtask);
                readers.remove();
            }
        }
    }

    private void assignSteps(StepSchedule schedule, SplitCutter splits) {
        for (int subtask : waiting) {
            StepSplit split = returned.poll();
            if (split == null) {
                split = splits.cut(sequence, batch);
                sequence += split == null ? 0 : 1;
                batch = split == null ? batch : split.to();
            }
            if (split == null) {
                context.signalNoMoreSplits(subtask);
            } else {
                context.assignSplit(splits.fill(split), subtask);
            }
        }
        waiting.clear();
        long step = read.batching().stepOf(batch);
        int next = step < schedule.endStep()
                ? schedule.placeOf(step).epoch()
                : read.batching().epochs();
        dropped = schedule.droppedBefore(next);
        epoch = step < schedule.endStep() ? next : next - 1;
    }

    @Override
    public StepState snapshotState(long checkpointId) {
        if (plan != null) {
            return new StepState(
                    read.checkpointSpec(),
                    plan.datasets(),
                    new StepState.Progress(plan.start(), sequence, batch, List.copyOf(returned)));
        }
        return new StepState(
                read.checkpointSpec(),
                counting == null ? List.of() : counting.census().datasets(),
                null);
    }

    @Override
    public void close() {
        // The coordinator interrupts the planner, which then stops its own threads.
    }
}
