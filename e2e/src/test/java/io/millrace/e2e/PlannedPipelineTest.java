package io.millrace.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.e2e.cluster.Ledger;
import io.millrace.e2e.cluster.LoopbackCluster;
import io.millrace.e2e.cluster.StepDataset;
import io.millrace.e2e.cluster.Valve;
import io.millrace.e2e.cluster.ValvedJob;
import io.millrace.operators.TensorStream;
import io.millrace.serializers.DatasetException;
import io.millrace.serializers.fixtures.Ids;
import io.millrace.serializers.fixtures.RemoteFileSystem;
import io.millrace.source.StepPlan;
import io.millrace.source.TensorSource;
import io.millrace.source.TensorSourceBuilder;
import io.millrace.splits.internal.steps.CountSplit;
import io.millrace.tensors.LastBatch;
import io.millrace.tensors.TensorBatch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.testutils.junit.SharedObjectsExtension;
import org.apache.flink.testutils.junit.SharedReference;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Planned steps in batch execution, through the cache, and on a Delta table. */
@Timeout(120)
class PlannedPipelineTest {
    private static final Path CORPUS = Path.of("corpus").toAbsolutePath();
    private static final int MORE_THAN_THE_SLOTS = 9;

    @RegisterExtension
    static final LoopbackCluster CLUSTER = new LoopbackCluster();

    private static StepDataset dataset;

    @RegisterExtension
    final SharedObjectsExtension shared = SharedObjectsExtension.create();

    @TempDir
    Path scratch;

    private final Ledger ledger = new Ledger();

    @BeforeAll
    static void writeDataset(@TempDir Path folder) throws Exception {
        dataset = StepDataset.writeTo(folder, CLUSTER);
    }

    @ParameterizedTest
    @ValueSource(ints = {ExecutionConfig.PARALLELISM_DEFAULT, MORE_THAN_THE_SLOTS})
    void batchExecutionGivesEveryBatchOnce(int parallelism) throws Exception {
        dataset.assertEveryBatchOnce(run(inBatchExecution(parallelism)));
    }

    @Test
    void batchExecutionGivesEveryBatchOnceThroughATaskFailure() throws Exception {
        AtomicInteger seen = new AtomicInteger();
        ledger.onBatch(batch -> {
            if (seen.incrementAndGet() == 400) {
                throw new IllegalStateException("The task fails on request");
            }
        });

        dataset.assertEveryBatchOnce(run(inBatchExecution(MORE_THAN_THE_SLOTS)));
        assertThat(seen).hasValueGreaterThan(dataset.undisturbed().size());
    }

    /** The readers had finished, and what they wrote is lost with the TaskManager. */
    @Test
    void batchExecutionGivesEveryBatchOnceThroughALostTaskManager() throws Exception {
        CountDownLatch consuming = new CountDownLatch(1);
        CompletableFuture<Void> replaced = new CompletableFuture<>();
        ledger.onBatch(batch -> {
            consuming.countDown();
            replaced.get();
        });
        DataStream<TensorBatch> batches = inBatchExecution(2).rebalance();
        ledger.attachTo(batches, shared);
        JobClient job = batches.getExecutionEnvironment().executeAsync();
        consuming.await();
        CLUSTER.replaceTaskManager();
        replaced.complete(null);
        job.getJobExecutionResult().get();

        dataset.assertEveryBatchOnce(ledger.batches());
    }

    @Test
    void aJobKeepsToThePlanThatWasMadeBeforeItAndCountsNothing() throws Exception {
        StepDataset.writeFiles(scratch);
        TensorSource source = StepDataset.builder(scratch.toString()).build();
        assertThat(source.plan().endStep()).hasValue(dataset.undisturbed().size() / 3);
        StepDataset.writeFile(scratch.resolve("0-added.parquet"), 4 * StepDataset.FILE_ROWS);
        ValvedJob job = ValvedJob.start(CLUSTER, shared, source, 3, new Configuration());

        dataset.assertEveryBatchOnce(job.finish());
        assertThat(job.valve().splits(CountSplit.class)).isZero();
    }

    /** Flink makes a watermark generator and metrics for each split, and keeps them until the reader lets go. */
    @Test
    void aLongRunDoesNotKeepWhatFlinkHoldsForFinishedSplits() throws Exception {
        var env = CLUSTER.environment(
                1, new Configuration().set(PipelineOptions.AUTO_WATERMARK_INTERVAL, Duration.ofMillis(10)));
        SharedReference<List<Object>> ticks = shared.add(new CopyOnWriteArrayList<>());
        WatermarkStrategy<TensorBatch> noting = context -> new NoteTicks(ticks.get());
        Valve valve = new Valve(1);
        ledger.attachTo(valve.read(env, dataset.builder().build(), shared, noting), shared);
        env.executeAsync();
        valve.pass(500);
        ticks.get().clear();
        LoopbackCluster.await(
                "the generators have had their turns", () -> ticks.get().size() > 40);

        // The reader's own, and those of the split that it emits and of the next.
        assertThat(ticks.get().stream().distinct()).hasSizeLessThanOrEqualTo(3);
        assertThat(ledger.watermark()).as("the step of the last batch").isEqualTo(499 / 3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void withTheCacheASecondEpochFetchesNoBytes(boolean planned) throws Exception {
        String remote = RemoteFileSystem.pathOf(dataset.folder()).toString();
        TensorSourceBuilder source = planned
                ? StepDataset.builder(remote)
                : TensorSource.builder(remote)
                        .where("fold <> 0")
                        .shuffleRowGroups(7)
                        .epochs(2);
        List<Long> ids = Ids.sorted(dataset.undisturbed(), 0);
        AtomicInteger missing = new AtomicInteger(ids.size());
        CompletableFuture<RemoteFileSystem.Traffic> firstEpoch = new CompletableFuture<>();
        ledger.onBatch(batch -> {
            if (batch.epoch() > 0) {
                firstEpoch.get();
            } else if (missing.addAndGet(-batch.rowCount()) == 0) {
                firstEpoch.complete(RemoteFileSystem.takeTraffic(dataset.folder()));
            }
        });

        List<TensorBatch> batches =
                run(read(source.cacheDir(scratch.resolve("cache").toString()).cacheSize(MemorySize.parse("64mb"))));

        assertThat(Ids.sorted(batches, 1)).isEqualTo(ids);
        assertThat(firstEpoch.get().bytes()).isGreaterThan(56L * ids.size());
        assertThat(RemoteFileSystem.takeTraffic(dataset.folder()).bytes()).isZero();
    }

    /** Spark reads 258 of the rows, and one row group is wholly deleted. */
    @Test
    void aTableWithDeletionVectorsHasExactSteps() throws Exception {
        List<Long> live = new ArrayList<>();
        for (String line : Files.readAllLines(CORPUS.resolve("delta-deletion-vectors/rows.jsonl"))) {
            live.add(new ObjectMapper().readTree(line).get("id").asLong());
        }

        List<TensorBatch> batches = run(read(table()));

        assertThat(Ids.sorted(batches, 0)).isEqualTo(live);
        assertThat(batches).hasSize(13 * 2).allMatch(batch -> batch.rowCount() == (batch.step() < 12 ? 10 : 9));
        StepPlan dropping = table().lastBatch(LastBatch.DROP).build().plan();
        assertThat(dropping.stepsPerEpoch()).isEqualTo(12);
        assertThat(dropping.droppedRowsPerEpoch()).isEqualTo(18);
    }

    @Test
    void aPositionIsRefusedOnceMoreRowsWereDeleted() {
        var position = table().tableVersion(3).build().plan().positionAfter(4);

        assertThat(table().tableVersion(3)
                        .startPosition(position)
                        .build()
                        .plan()
                        .firstStep())
                .isEqualTo(5);
        assertThatThrownBy(() ->
                        table().tableVersion(4).startPosition(position).build().plan())
                .isInstanceOf(DatasetException.class)
                .hasMessageContainingAll("part-00000-a35ffdff", "rows were deleted")
                .hasMessageNotContaining("part-00000-09417196");
    }

    private static TensorSourceBuilder table() {
        return TensorSource.builder(
                        CORPUS.resolve("delta-deletion-vectors/data").toString())
                .shuffle(0)
                .shuffleMemory(MemorySize.parse("2kb"))
                .batchSize(10)
                .worldSize(2);
    }

    private static DataStream<TensorBatch> read(TensorSourceBuilder source) {
        return TensorStream.from(CLUSTER.environment(2), source.build()).toDataStream();
    }

    private DataStream<TensorBatch> inBatchExecution(int parallelism) {
        Configuration settings =
                ValvedJob.settings(scratch, 10).set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH);
        settings.removeConfig(CheckpointingOptions.CHECKPOINTING_INTERVAL);
        return TensorStream.from(
                        CLUSTER.environment(parallelism, settings),
                        dataset.builder().build())
                .toDataStream();
    }

    private List<TensorBatch> run(DataStream<TensorBatch> batches) throws Exception {
        ledger.attachTo(batches, shared);
        batches.getExecutionEnvironment().execute();
        return ledger.batches();
    }

    private static final class NoteTicks implements WatermarkGenerator<TensorBatch> {
        private final List<Object> ticks;

        NoteTicks(List<Object> ticks) {
            this.ticks = ticks;
        }

        @Override
        public void onEvent(TensorBatch batch, long timestamp, WatermarkOutput output) {
            output.emitWatermark(new Watermark(batch.step()));
        }

        @Override
        public void onPeriodicEmit(WatermarkOutput output) {
            ticks.add(this);
        }
    }
}
