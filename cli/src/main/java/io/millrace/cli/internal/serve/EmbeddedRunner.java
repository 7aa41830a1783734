package io.millrace.cli.internal.serve;

import io.millrace.cli.internal.job.EmbeddedFlink;
import io.millrace.feed.internal.flight.Refusal;
import io.millrace.feed.internal.planned.JobRunner;
import io.millrace.feed.internal.planned.ServedJob;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.RpcOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Runs served jobs in this JVM. */
final class EmbeddedRunner implements JobRunner, AutoCloseable {
    private final EmbeddedFlink cluster;
    private CompletableFuture<?> job = CompletableFuture.completedFuture(null);

    /** Nothing in one JVM can be lost, so a machine that was asleep must not fail the job. */
    EmbeddedRunner(int parallelism) throws Exception {
        cluster = new EmbeddedFlink(
                parallelism,
                new Configuration()
                        .set(HeartbeatManagerOptions.HEARTBEAT_TIMEOUT, Duration.ofDays(200))
                        .set(RpcOptions.ASK_TIMEOUT_DURATION, Duration.ofDays(1))
                        .set(TaskManagerOptions.TASK_CANCELLATION_TIMEOUT, Duration.ZERO));
    }

    @Override
    public CompletableFuture<Refusal> start(ServedJob served) {
        StreamExecutionEnvironment env = cluster.newEnvironment();
        served.buildIn(env);
        CompletableFuture<Refusal> ended = cluster.submit(env)
                .handle((result, failure) ->
                        failure == null ? new Refusal("other", "The last epoch is over.", true) : Refusal.of(failure));
        job = ended;
        return ended;
    }

    /** A job that is still being submitted is missed at first. */
    @Override
    public void stop() throws InterruptedException {
        while (!job.isDone()) {
            cluster.cancelAll();
            try {
                job.get(100, TimeUnit.MILLISECONDS);
            } catch (ExecutionException | TimeoutException e) {
                // Ask again.
            }
        }
    }

    @Override
    public void close() {
        cluster.close();
    }
}
