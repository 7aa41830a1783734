package io.millrace.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.e2e.cluster.LoopbackCluster;
import io.millrace.e2e.cluster.Timeline;
import io.millrace.e2e.cluster.ValvedJob;
import io.millrace.operators.TensorStream;
import io.millrace.serializers.fixtures.Ids;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.source.TensorSource;
import io.millrace.source.TensorSourceBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.BatchExecutionOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.testutils.junit.SharedObjectsExtension;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which Flink's schedulers start enumerators and readers, beside the usual one. */
class SchedulingTest {
    @RegisterExtension
    static final LoopbackCluster CLUSTER = new LoopbackCluster();

    @RegisterExtension
    final SharedObjectsExtension shared = SharedObjectsExtension.create();

    @TempDir
    Path folder;

    private TensorSourceBuilder dataset(String name, long firstId) throws IOException {
        Path files = Files.createDirectory(folder.resolve(name));
        ParquetFiles.ids(files.resolve("0.parquet"), firstId, 100, 10);
        return TensorSource.builder(files.toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"row groups", "steps", "event time"})
    void aSourceThatHasFinishedNeedsItsFilesNoMoreAfterAFailover(String kind) throws Exception {
        TensorSourceBuilder bounded = dataset("history", 0);
        switch (kind) {
            case "steps" -> bounded.shuffle(1);
            case "event time" -> bounded.eventTime("id", Duration.ZERO);
            default -> {}
        }
        StreamExecutionEnvironment env = CLUSTER.environment(1, ValvedJob.settings(folder.resolve("checkpoints"), 0));
        TensorSource endless = dataset("live", 100).watch(Duration.ofMillis(20)).build();
        Timeline timeline = new Timeline();
        timeline.attachTo(
                TensorStream.from(env, bounded.build(), "history")
                        .toDataStream()
                        .union(TensorStream.from(env, endless, "live").toDataStream()),
                shared);
        JobClient job = env.executeAsync();
        timeline.awaitRows(200);
        // A source ends only with a checkpoint, and the next one notes that it has.
        LoopbackCluster.await("the history has finished", () -> CLUSTER.tryCheckpoint(job) && hasFinishedTask(job));
        LoopbackCluster.await("a checkpoint has completed", () -> CLUSTER.tryCheckpoint(job));

        FileUtils.deleteDirectory(folder.resolve("history").toFile());
        CLUSTER.replaceJobManager(job);
        Path more = ParquetFiles.ids(folder.resolve("more.parquet"), 200, 10, 10);
        Files.move(more, folder.resolve("live/1.parquet"));
        timeline.awaitRows(210);
        LoopbackCluster.await("a checkpoint has completed", () -> CLUSTER.tryCheckpoint(job));
        assertThat(timeline.ids()).isEqualTo(Ids.range(0, 210));
    }

    private static boolean hasFinishedTask(JobClient job) {
        return CLUSTER.flink().getExecutionGraph(job.getJobID()).join().getAllVertices().values().stream()
                .anyMatch(vertex -> vertex.getAggregateState() == ExecutionState.FINISHED);
    }

    @Test
    void aReadInEventTimeRunsUnderSpeculativeExecution() throws Exception {
        StreamExecutionEnvironment env = CLUSTER.environment(
                2,
                new Configuration()
                        .set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH)
                        .set(BatchExecutionOptions.SPECULATIVE_ENABLED, true));
        TensorSource source = dataset("data", 0).eventTime("id", Duration.ZERO).build();
        assertThat(Ids.sorted(TensorStream.from(env, source).toDataStream().executeAndCollect(1000), 0))
                .isEqualTo(Ids.range(0, 100));
    }
}
