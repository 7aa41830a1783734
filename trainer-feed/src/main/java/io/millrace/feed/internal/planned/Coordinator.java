package io.millrace.feed.internal.planned;

import static java.util.Objects.requireNonNull;

import io.millrace.feed.internal.flight.Port;
import io.millrace.feed.internal.flight.Refusal;
import io.millrace.feed.internal.request.PlanReply;
import io.millrace.serializers.DatasetException;
import io.millrace.splits.internal.discovery.Notices;
import io.millrace.splits.internal.steps.CountedPlan;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;

/** The stable address of a served dataset. It starts the job anew whenever the trainers need that, and carries no data. */
public final class Coordinator implements AutoCloseable {
    /** A subtask hangs up before Flink has the reason, and cancelling the job would lose that. */
    private static final long CAUSE_SECONDS = 3;

    private static final long LONGEST_PAUSE_MILLIS = 10_000;

    private final Configuration options;
    private final Consumer<String> log;
    private final Roster roster;
    private final Desk desk;
    private final Port port;
    private final Network network;

    /**
     * Listens at once, on this host and the network's port.
     *
     * @param plan of {@link PlanReply#EPOCHS} epochs and all ranks
     */
    public Coordinator(
            CountedPlan plan,
            Configuration options,
            String host,
            Network network,
            Notices notices,
            Consumer<String> log)
            throws IOException {
        if (plan.schedule().stepsPerEpoch() == 0) {
            throw new DatasetException(
                    "An epoch of " + plan.schedule().epochRows() + " rows has no step, so there is nothing to serve.");
        }
        this.options = options;
        this.log = log;
        roster = new Roster(plan.schedule().batching().worldSize());
        desk = new Desk(new Plans(plan, options, notices), roster);
        port = new Port(host, Integer.toString(network.port()), network.token(), network.tls(), desk);
        this.network = network.at(port.number());
    }

    public String location() {
        return port.location(network.host());
    }

    /** Runs jobs until the thread is interrupted. The caller then stops the last. */
    public void serve(JobRunner runner) throws InterruptedException {
        long pause = 0;
        while (true) {
            Run run = roster.awaitRun();
            Plans.Placed from = run.first.from;
            log.accept("Starting the job at step " + from.place().step() + ", in epoch "
                    + from.place().epoch() + ".");
            Refusal failure = await(
                    run, runner.start(new ServedJob(from.plan(), options, run.first.transforms, network, run.key)));
            boolean retries = failure != null && !failure.lasting();
            desk.lastFailure = retries ? requireNonNull(failure).message() : null;
            roster.dismiss(run, retries ? null : failure);
            if (failure != null) {
                log.accept("The job has failed: " + failure.message());
            }
            runner.stop();
            run.stopped.countDown();
            // A job that fails before it serves is tried less and less often.
            pause = retries && !run.first.grant.isDone() ? Math.min(LONGEST_PAUSE_MILLIS, Math.max(500, 2 * pause)) : 0;
            Thread.sleep(pause);
        }
    }

    /** Why a run has ended; null if the ranks have moved. */
    private static @Nullable Refusal await(Run run, CompletableFuture<Refusal> job) throws InterruptedException {
        try {
            CompletableFuture.anyOf(run.end, job).get();
            run.end.complete(Run.End.BROKEN);
            return run.end.get() == Run.End.MOVED ? null : job.get(CAUSE_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            return new Refusal("other", "A TaskManager has gone.", false);
        }
    }

    @Override
    public void close() {
        port.close();
    }
}
