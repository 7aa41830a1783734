package io.millrace.cli.internal.job;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.SecurityOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.runtime.client.JobExecutionException;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.rpc.pekko.PekkoRpcSystem;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Reference;

/** A Flink cluster inside this JVM, on loopback, that never restarts a job. */
public final class EmbeddedFlink implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1";

    private final Configuration config;
    private final ScratchFolder scratch;
    private final MiniCluster cluster;

    /** Starts a cluster with a slot for each parallel subtask, and any further settings. */
    public EmbeddedFlink(int parallelism, Configuration settings) throws Exception {
        this(parallelism, settings, 1, parallelism);
    }

    /** Several TaskManagers exchange records through sockets. */
    public EmbeddedFlink(int parallelism, Configuration settings, int taskManagers, int slotsEach) throws Exception {
        scratch = new ScratchFolder();
        config = new Configuration(settings)
                .set(CoreOptions.DEFAULT_PARALLELISM, parallelism)
                .set(CoreOptions.TMP_DIRS, scratch.path().toString())
                .set(RestartStrategyOptions.RESTART_STRATEGY, "none")
                .set(PipelineOptions.GENERIC_TYPES, false)
                .set(JobManagerOptions.BIND_HOST, LOOPBACK)
                .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
                .set(RestOptions.ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_PORT, "0")
                // Delta Kernel brings Hadoop's classes, and Flink would load hundreds of them to look for tokens.
                .set(SecurityOptions.DELEGATION_TOKENS_ENABLED, false)
                .set(WebOptions.TMP_DIR, scratch.path().toString())
                .set(WebOptions.SUBMIT_ENABLE, false);
        cluster = new MiniCluster(
                new MiniClusterConfiguration.Builder()
                        .setConfiguration(config)
                        .setCommonBindAddress(LOOPBACK)
                        .setNumTaskManagers(taskManagers)
                        .setNumSlotsPerTaskManager(slotsEach)
                        .build(),
                () -> Reference.owned(new PekkoRpcSystem()));
        cluster.start();
    }

    public StreamExecutionEnvironment newEnvironment() {
        return new StreamExecutionEnvironment(config);
    }

    /** Starts the job that was built in the environment. The future fails if the job does. */
    public CompletableFuture<JobExecutionResult> submit(StreamExecutionEnvironment env) {
        JobGraph job = env.getStreamGraph().getJobGraph();
        return cluster.submitJob(job)
                .thenCompose(submitted -> cluster.requestJobResult(job.getJobID()))
                .thenApply(result -> {
                    try {
                        return result.toJobExecutionResult(EmbeddedFlink.class.getClassLoader());
                    } catch (JobExecutionException | IOException | ClassNotFoundException e) {
                        throw new CompletionException(e);
                    }
                });
    }

    /** Cancels every job that has not ended, and returns without waiting for that. */
    public void cancelAll() {
        for (JobStatusMessage job : cluster.listJobs().join()) {
            if (!job.getJobState().isGloballyTerminalState()) {
                // It fails if the job has ended meanwhile.
                cluster.cancelJob(job.getJobId()).exceptionally(ended -> null).join();
            }
        }
    }

    /** Stops the cluster, and any job still on it. */
    @Override
    public void close() {
        try (scratch) {
            cluster.closeAsync().join();
        }
    }
}
