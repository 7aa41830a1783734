package io.millrace.e2e.cluster;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.apache.flink.configuration.BatchExecutionOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.testutils.CommonTestUtils;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.highavailability.nonha.embedded.HaLeadershipControl;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.util.TestStreamEnvironment;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A MiniCluster for one test class. It listens on the loopback address only, and its jobs may not use Kryo. */
public final class LoopbackCluster implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
    public static final int MOST_INFERRED_PARALLELISM = 4;

    private static final String LOOPBACK = "127.0.0.1";

    private MiniCluster cluster;
    private int taskManager;

    public static Configuration configuration() {
        return new Configuration()
                .set(RestOptions.ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_PORT, "0")
                .set(JobManagerOptions.ADDRESS, LOOPBACK)
                .set(JobManagerOptions.BIND_HOST, LOOPBACK)
                .set(JobManagerOptions.PORT, 0)
                .set(TaskManagerOptions.HOST, LOOPBACK)
                .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
                .set(PipelineOptions.GENERIC_TYPES, false);
    }

    public static void await(String what, Supplier<Boolean> condition) throws Exception {
        CommonTestUtils.waitUtil(
                condition, Duration.ofSeconds(90), Duration.ofMillis(5), "Gave up waiting until " + what);
    }

    @Override
    public void beforeAll(ExtensionContext context) throws Exception {
        cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(configuration()
                        .set(
                                BatchExecutionOptions.ADAPTIVE_AUTO_PARALLELISM_MAX_PARALLELISM,
                                MOST_INFERRED_PARALLELISM))
                .setCommonBindAddress(LOOPBACK)
                .setNumSlotsPerTaskManager(6)
                .setHaServices(MiniCluster.HaServices.WITH_LEADERSHIP_CONTROL)
                .build());
        cluster.start();
        taskManager = 0;
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        for (JobStatusMessage job : cluster.listJobs().get()) {
            if (!job.getJobState().isTerminalState()) {
                // A job that ends by itself meanwhile refuses to be cancelled.
                cluster.cancelJob(job.getJobId()).exceptionally(ended -> null).get();
                cluster.requestJobResult(job.getJobId()).get();
            }
        }
    }

    @Override
    public void afterAll(ExtensionContext context) throws Exception {
        cluster.close();
    }

    public StreamExecutionEnvironment environment(int parallelism) {
        return environment(parallelism, new Configuration());
    }

    public StreamExecutionEnvironment environment(int parallelism, Configuration settings) {
        Configuration all = configuration();
        all.addAll(settings);
        return new TestStreamEnvironment(cluster, all, parallelism, List.of(), List.of());
    }

    public MiniCluster flink() {
        return cluster;
    }

    public void awaitRunning(JobClient job) throws Exception {
        org.apache.flink.runtime.testutils.CommonTestUtils.waitForAllTaskRunning(cluster, job.getJobID(), false);
    }

    /** Whether a checkpoint completed. Flink never answers a request that crosses the job's end. */
    public boolean tryCheckpoint(JobClient job) {
        return cluster.triggerCheckpoint(job.getJobID())
                .handle((path, failure) -> failure == null)
                .applyToEither(job.getJobExecutionResult().handle((result, failure) -> false), completed -> completed)
                .join();
    }

    /** How often the job's most restarted task has been restarted under this JobManager. */
    public int restarts(JobClient job) {
        int most = 0;
        for (var task : cluster.getExecutionGraph(job.getJobID()).join().getAllExecutionVertices()) {
            most = Math.max(most, task.getCurrentExecutionAttempt().getAttemptNumber());
        }
        return most;
    }

    public void replaceTaskManager() throws Exception {
        cluster.terminateTaskManager(taskManager++).get();
        cluster.startTaskManager();
    }

    public void replaceJobManager(JobClient job) throws Exception {
        HaLeadershipControl leadership = cluster.getHaLeadershipControl().orElseThrow();
        leadership.revokeJobMasterLeadership(job.getJobID()).get();
        leadership.grantJobMasterLeadership(job.getJobID()).get();
    }
}
