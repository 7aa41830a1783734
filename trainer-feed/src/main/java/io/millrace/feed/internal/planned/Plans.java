package io.millrace.feed.internal.planned;

import io.millrace.feed.internal.request.Request;
import io.millrace.source.internal.steps.LocalPlanning;
import io.millrace.splits.internal.discovery.Notices;
import io.millrace.splits.internal.order.OrderPlace;
import io.millrace.splits.internal.order.RunStart;
import io.millrace.splits.internal.order.StepSchedule;
import io.millrace.splits.internal.state.PositionCodec;
import io.millrace.splits.internal.steps.CountedPlan;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.configuration.Configuration;

/**
 * The plans of the one dataset that is served. A trainer's position may come from a time when it had fewer files. That gives
 * another plan, but only ever over files that the dataset has now, and under the server's own settings.
 */
final class Plans {
    private static final int MOST_KEPT = 4;

    /** A plan from some place on. {@code run} is the part of the text that its positions share. */
    record Placed(CountedPlan plan, String run) {
        OrderPlace place() {
            return plan.schedule().start();
        }

        /** The same files from another place, which begins a step. */
        Placed at(OrderPlace place) {
            StepSchedule schedule = plan.schedule();
            if (place.row() > schedule.epochRows()) {
                throw new IllegalArgumentException(
                        "The position is at row " + place.row() + ", and an epoch has " + schedule.epochRows() + ".");
            }
            OrderPlace start = place.row() > 0 && schedule.stepsFrom(place) == 0
                    ? new OrderPlace(place.epoch() + 1, 0, place.step())
                    : place;
            return new Placed(
                    new CountedPlan(
                            plan.read().startingAt(PositionCodec.format(start, run)),
                            plan.datasets(),
                            new RunStart(start, plan.layouts())),
                    run);
        }

        /** The number of the step of this plan that begins where another does; -1 if none does. */
        long stepAt(Placed other) {
            StepSchedule schedule = plan.schedule();
            OrderPlace start = place();
            OrderPlace wanted = other.place();
            long epochs = wanted.epoch() - (long) start.epoch();
            long rows = epochs == 0 ? wanted.row() - start.row() : wanted.row();
            long stepRows = schedule.batching().stepRows();
            if (!run.equals(other.run) || epochs < 0 || rows < 0 || rows % stepRows != 0) {
                return -1;
            }
            return start.step()
                    + rows / stepRows
                    + (epochs == 0 ? 0 : schedule.stepsFrom(start) + (epochs - 1) * schedule.stepsPerEpoch());
        }
    }

    private final Placed own;
    private final Configuration options;
    private final Notices notices;
    private final Map<String, Placed> others = new LinkedHashMap<>();

    Plans(CountedPlan plan, Configuration options, Notices notices) {
        this.options = options;
        this.notices = notices;
        own = placed(plan);
    }

    private static Placed placed(CountedPlan plan) {
        OrderPlace start = plan.schedule().start();
        return new Placed(plan, PositionCodec.formatRun(plan.positionOf(start.step()))).at(start);
    }

    /** From the request's position or step, or else from where the server was told to begin. */
    Placed of(Request request) {
        if (request.has("position")) {
            String position = request.text("position");
            OrderPlace place = PositionCodec.parsePlace(position);
            String run = position.split("\\.", -1)[4];
            return (run.equals(own.run()) ? own : other(position, run)).at(place);
        } else if (!request.has("step")) {
            return own;
        }
        long step = request.number("step");
        StepSchedule schedule = own.plan().schedule();
        if (step < own.place().step() || step >= schedule.endStep()) {
            throw new IllegalArgumentException("step is " + step + ", and must be from "
                    + own.place().step() + " to " + (schedule.endStep() - 1) + ".");
        }
        return own.at(schedule.placeOf(step));
    }

    private synchronized Placed other(String position, String run) {
        Placed known = others.get(run);
        if (known == null) {
            known = placed(LocalPlanning.plan(
                    own.plan().read().startingAt(position), options, notices, new LocalPlanning.Progress() {}));
            if (others.size() == MOST_KEPT) {
                others.remove(others.keySet().iterator().next());
            }
            others.put(run, known);
        }
        return known;
    }
}
