package io.millrace.splits.internal.enumerator;

import io.millrace.splits.internal.locality.HostFinder;
import io.millrace.splits.internal.locality.ReaderHosts;
import io.millrace.splits.internal.locality.SplitWindow;
import io.millrace.splits.internal.plan.Backlog;
import io.millrace.splits.internal.plan.EpochPlan;
import io.millrace.splits.internal.plan.PlanProgress;
import io.millrace.splits.internal.plan.Planning;
import io.millrace.splits.internal.plan.ReadSpec;
import io.millrace.splits.internal.plan.RowSplit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;

/**
 * Speaks Flink's side of the source protocol: it gives a split to each reader that asks. Every method runs on the
 * coordinator's thread; only planning and the search for hosts run elsewhere, and they touch nothing here.
 */
public final class RowSplitEnumerator implements SplitEnumerator<RowSplit, EnumeratorState> {
    /** The splits among which a host may choose, for each reader. Planning keeps at least so many ready. */
    private static final int AHEAD_PER_READER = 8;

    private static final int LEAST_AHEAD = 64;

    /** Planning leaves the start to the readers, and still finds a file that does not fit in the first quarter. */
    private static final int AHEAD_PER_DEALT = 3;

    private final PlanningFailure failures;
    private final SplitEnumeratorContext<RowSplit> context;
    private final ReadSpec spec;
    private final Planning planning;
    private final HostFinder finder;
    private final SplitWindow window = new SplitWindow();
    private final ReaderHosts hosts = new ReaderHosts();
    private final Set<Integer> waiting = new LinkedHashSet<>();
    private @Nullable EpochPlan plan;
    private Backlog backlog;
    private boolean isPlanning;
    private boolean isLocating;

    // Copies for metric reporters, which have threads of their own.
    private volatile long pendingSplits;
    private volatile int epoch;

    public RowSplitEnumerator(
            SplitEnumeratorContext<RowSplit> context, EnumeratorState state, Planning planning, HostFinder finder) {
        this.context = context;
        failures = new PlanningFailure(context);
        this.planning = planning;
        this.finder = finder;
        spec = state.spec();
        plan = state.progress() == null ? null : new EpochPlan(spec, state.progress());
        backlog = state.backlog();
        state.returned().forEach(window::add);
    }

    @Override
    public void start() {
        context.metricGroup().setUnassignedSplitsGauge(() -> pendingSplits);
        context.metricGroup().gauge("epoch", () -> epoch);
        if (plan == null) {
            context.callAsync(planning::begin, this::onPlanned);
        }
        serveWaiting();
    }

    private void onPlanned(Planning.Round round, @Nullable Throwable failure) {
        if (failures.report(failure)) {
            return;
        }
        isPlanning = false;
        if (plan == null) {
            plan = new EpochPlan(spec, PlanProgress.start(round.files()));
        } else {
            plan.extend(round.files());
        }
        backlog = round.backlog();
        serveWaiting();
    }

    @Override
    public void addReader(int subtask) {
        failures.readerCame();
        ReaderInfo reader = context.registeredReaders().get(subtask);
        hosts.note(subtask, reader == null ? null : reader.getLocation());
    }

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {
        hosts.note(subtask, host);
        if (!waiting.contains(subtask) && !serve(subtask)) {
            waiting.add(subtask);
        }
        lookAhead();
    }

    @Override
    public void addSplitsBack(List<RowSplit> splits, int subtask) {
        // The request died with the reader. Its successor asks again if it restores nothing.
        waiting.remove(subtask);
        splits.forEach(window::add);
        serveWaiting();
    }

    private void serveWaiting() {
        if (!waiting.isEmpty()) {
            // Flink builds this map anew for each call, so a reader that has just asked is not looked up in it.
            Set<Integer> registered = context.registeredReaders().keySet();
            waiting.removeIf(subtask -> !registered.contains(subtask) || serve(subtask));
        }
        lookAhead();
    }

    /** Answers a request, unless that must wait for footers or hosts. */
    private boolean serve(int subtask) {
        if (plan == null) {
            return false;
        }
        fillWindow(plan);
        if (window.isEmpty()) {
            if (backlog.isEmpty()) {
                context.signalNoMoreSplits(subtask);
            }
            return backlog.isEmpty();
        }
        RowSplit split = window.earliest();
        if (prefersHosts()) {
            RowSplit local = window.heldBy(hosts.of(subtask));
            if (local == null && window.unlocatedCount() > window.size() / 2) {
                locate();
                return false;
            }
            split = local == null ? split : local;
        }
        window.remove(split);
        context.assignSplit(split, subtask);
        return true;
    }

    private void fillWindow(EpochPlan from) {
        while (window.isEmpty()
                || (prefersHosts() && from.dealt() - window.earliest().sequence() < ahead())) {
            RowSplit split = backlog.isEmpty() ? from.next() : from.nextOfEpoch();
            if (split == null) {
                return;
            }
            window.add(split);
        }
    }

    private boolean prefersHosts() {
        return hosts.differ() && !window.isEmpty() && finder.mayKnow(window.earliest());
    }

    private int ahead() {
        return Math.max(LEAST_AHEAD, AHEAD_PER_READER * context.currentParallelism());
    }

    private void lookAhead() {
        if (plan == null) {
            return;
        }
        pendingSplits = plan.pending() + window.size();
        epoch = plan.epoch();
        if (prefersHosts() && window.unlocatedCount() > window.size() / 8) {
            locate();
        }
        if (!isPlanning && !backlog.isEmpty() && plan.ready() < ahead() + AHEAD_PER_DEALT * plan.dealt()) {
            isPlanning = true;
            Backlog left = backlog;
            context.callAsync(() -> planning.resume(left), this::onPlanned);
        }
    }

    private void locate() {
        if (isLocating) {
            return;
        }
        isLocating = true;
        List<RowSplit> splits = window.unlocated(ahead());
        context.callAsync(() -> finder.hostsOf(splits), (found, failure) -> {
            if (failures.report(failure)) {
                return;
            }
            isLocating = false;
            for (int i = 0; i < splits.size(); i++) {
                window.locate(splits.get(i), found.get(i));
            }
            serveWaiting();
        });
    }

    @Override
    public EnumeratorState snapshotState(long checkpointId) {
        return new EnumeratorState(spec, plan == null ? null : plan.progress(), backlog, window.all());
    }

    @Override
    public void close() {
        // The coordinator interrupts the planner, which then stops its own threads.
    }
}
