package io.millrace.e2e;

import static io.millrace.e2e.cluster.LoopbackCluster.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.e2e.cluster.LoopbackCluster;
import io.millrace.e2e.cluster.Timeline;
import io.millrace.e2e.cluster.ValvedJob;
import io.millrace.operators.TensorStream;
import io.millrace.serializers.fixtures.Ids;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.source.ConvertedSource;
import io.millrace.source.TensorSource;
import io.millrace.source.TensorSourceBuilder;
import io.millrace.tensors.LastBatch;
import io.millrace.tensors.TensorBatch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.connector.base.source.hybrid.HybridSource;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.reader.TextLineInputFormat;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.testutils.junit.SharedObjectsExtension;
import org.apache.flink.testutils.junit.SharedReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A HybridSource whose second part never ends. */
@Timeout(120)
class HistoryThenEndlessTest {
    private static final Duration OFTEN = Duration.ofMillis(20);
    private static final Duration IDLE = Duration.ofMillis(200);

    @RegisterExtension
    static final LoopbackCluster CLUSTER = new LoopbackCluster();

    @RegisterExtension
    final SharedObjectsExtension shared = SharedObjectsExtension.create();

    @TempDir
    Path folder;

    private final Timeline timeline = new Timeline();
    private final AtomicBoolean failure = new AtomicBoolean();
    private WatermarkStrategy<TensorBatch> watermarks = WatermarkStrategy.noWatermarks();
    private Path live;
    private JobClient job;

    @BeforeEach
    void writeHistory() throws IOException {
        live = Files.createDirectory(folder.resolve("live"));
        Files.createDirectory(folder.resolve("history"));
        ParquetFiles.ids(folder.resolve("history/a.parquet"), 500, 500, 50);
        ParquetFiles.ids(folder.resolve("history/b.parquet"), 0, 500, 50);
    }

    /** HybridSource sends a reader that restores no split back to the first part. */
    @Test
    void aWatchedFolderGivesEveryRowOnceThroughAFailureOfReadersThatHadNoSplit() throws Exception {
        start(history().build(), watched().build(), stream -> stream);
        arrive(1000);
        timeline.awaitRows(1100);
        CLUSTER.awaitRunning(job);
        CLUSTER.flink().triggerCheckpoint(job.getJobID()).get();

        failure.set(true);
        arrive(1100);
        await("the whole job has been restored", () -> CLUSTER.restarts(job) == 2);
        CLUSTER.awaitRunning(job);
        arrive(1200);
        timeline.awaitRows(1300);

        assertThat(timeline.ids()).isEqualTo(Ids.range(0, 1300));
    }

    @ParameterizedTest
    @CsvSource({"false, false", "true, false", "false, true", "true, true"})
    void eventTimeRunsOnThroughTheSwitchPastReadersWithoutSplitsAndNoRowIsLate(boolean converted, boolean aligned)
            throws Exception {
        if (aligned) {
            watermarks = watermarks.withWatermarkAlignment("all", Duration.ofMillis(20), Duration.ofMillis(1));
        }
        start(
                history().eventTime("id", Duration.ofMillis(10)).build(),
                converted
                        ? lines().eventTime("id", Duration.ofMillis(10)).idleTimeout(IDLE)
                        : watched().eventTime("id", Duration.ofMillis(10)).build(),
                stream -> stream.eventTime("id").batch(64, LastBatch.KEEP, OFTEN));

        for (int first = 1000; first < 1300; first += 100) {
            if (converted) {
                arriveAsText(first);
            } else {
                arrive(first);
            }
            long expected = first + 99 - 10;
            timeline.awaitWatermark(expected - 1);
            assertThat(timeline.watermark()).isLessThanOrEqualTo(expected);
        }

        timeline.awaitRows(1300);
        assertThat(timeline.ids()).isEqualTo(Ids.range(0, 1300));
        assertThat(CLUSTER.restarts(job)).isZero();
        assertThat(timeline.late()).isZero();
    }

    @Test
    void liveRowsPassTheOperatorsAfterSeveralEpochsOfHistory() throws Exception {
        arriveAsText(1000);
        start(
                history().epochs(2).build(),
                lines(),
                stream ->
                        stream.shuffleBuffer(MemorySize.parse("2kb"), 1, OFTEN).batch(64, LastBatch.KEEP, OFTEN));
        timeline.awaitRows(2100);

        assertThat(timeline.ids())
                .isEqualTo(Stream.concat(Ids.range(0, 1000).stream(), Ids.range(0, 1100).stream())
                        .sorted()
                        .toList());
    }

    private TensorSourceBuilder history() {
        return TensorSource.builder(folder.resolve("history").toString());
    }

    private TensorSourceBuilder watched() {
        return TensorSource.builder(live.toString()).schema(Ids.SCHEMA).watch(OFTEN);
    }

    private ConvertedSource lines() {
        FileSource<String> lines = FileSource.forRecordStreamFormat(
                        new TextLineInputFormat(), new org.apache.flink.core.fs.Path(live.toUri()))
                .monitorContinuously(OFTEN)
                .build();
        return ConvertedSource.of(lines, Ids.SCHEMA, (line, rows) -> rows.addRow(Long.valueOf(line)));
    }

    private void arrive(long first) throws IOException {
        Files.move(ParquetFiles.ids(folder.resolve("new.parquet"), first, 100, 100), live.resolve(first + ".parquet"));
    }

    private void arriveAsText(long first) throws IOException {
        List<String> ids =
                Ids.range(first, first + 100).stream().map(String::valueOf).toList();
        Files.move(Files.write(folder.resolve("new.txt"), ids), live.resolve(first + ".txt"));
    }

    /** Three readers lead into one timeline. */
    private void start(TensorSource history, Source<TensorBatch, ?, ?> second, UnaryOperator<TensorStream> steps)
            throws Exception {
        StreamExecutionEnvironment env = CLUSTER.environment(3, ValvedJob.settings(folder.resolve("snapshots"), 2));
        TensorStream stream = TensorStream.from(env.fromSource(
                HybridSource.builder(history).addSource(second).build(),
                watermarks,
                "source",
                history.getProducedType()));
        SharedReference<AtomicBoolean> due = shared.add(failure);
        timeline.attachTo(
                steps.apply(stream).toDataStream().filter(batch -> {
                    if (due.get().getAndSet(false)) {
                        throw new IllegalStateException("A task fails on request");
                    }
                    return true;
                }),
                shared);
        job = env.executeAsync();
    }
}
