package io.millrace.e2e;

import static io.millrace.e2e.cluster.SampleDataset.assertEveryRowOncePerEpoch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.e2e.cluster.Ledger;
import io.millrace.e2e.cluster.LoopbackCluster;
import io.millrace.e2e.cluster.SampleDataset;
import io.millrace.e2e.cluster.Valve;
import io.millrace.operators.TensorStream;
import io.millrace.serializers.fixtures.Ids;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.source.TensorSource;
import io.millrace.tensors.LastBatch;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorRecord;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.TensorType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.executiongraph.AccessExecutionJobVertex;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.testutils.junit.SharedObjectsExtension;
import org.apache.flink.testutils.junit.SharedReference;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole jobs that run without failures. */
@Timeout(120)
class PipelineTest {
    private static final MemorySize BUFFER = MemorySize.parse("64kb");

    @RegisterExtension
    static final LoopbackCluster CLUSTER = new LoopbackCluster();

    private static SampleDataset dataset;

    @RegisterExtension
    final SharedObjectsExtension shared = SharedObjectsExtension.create();

    private final Ledger ledger = new Ledger();

    @BeforeAll
    static void writeDataset(@TempDir Path folder) {
        dataset = SampleDataset.writeTo(folder);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void batchesThatOperatorsKeepStayIntactWithObjectReuseOnOrOff(boolean reuse) throws Exception {
        var env = CLUSTER.environment(2, new Configuration().set(PipelineOptions.OBJECT_REUSE, reuse));
        run(read(env).shuffleBuffer(BUFFER, 0).batch(64).toDataStream());
        assertEveryRowOncePerEpoch(ledger.batches());
        assertAtMostOneShortBatchPerSubtaskAndEpoch(64);
    }

    @Test
    void shufflingAcrossSubtasksMixesEveryReadersRowsIntoEverySubtasksBatches() throws Exception {
        var env = CLUSTER.environment(3);
        Valve valve = new Valve(3);
        SharedReference<Map<Long, Integer>> readers = shared.add(new ConcurrentHashMap<>());
        DataStream<TensorBatch> rows =
                valve.read(env, dataset.builder().build(), shared).map(new NoteReader(readers));
        ledger.attachTo(
                TensorStream.from(rows)
                        .shuffleBufferAcrossSubtasks(BUFFER, 0)
                        .batch(64)
                        .toDataStream(),
                shared);
        JobClient job = env.executeAsync();
        for (int i = 0; i < 10; i++) {
            valve.pass(2);
        }
        valve.open();
        job.getJobExecutionResult().get();

        assertEveryRowOncePerEpoch(ledger.batches());
        assertAtMostOneShortBatchPerSubtaskAndEpoch(64);
        assertThat(ledger.bySubtask()).hasSize(3).allSatisfy(batches -> {
            assertThat(Ids.sorted(batches, 0).stream()
                            .map(id -> id / SampleDataset.GROUP_ROWS)
                            .distinct())
                    .hasSize(SampleDataset.ROWS / SampleDataset.GROUP_ROWS);
            assertThat(batches)
                    .anyMatch(batch -> batch.epoch() == 0
                            && Ids.of(batch).stream()
                                            .map(readers.get()::get)
                                            .distinct()
                                            .count()
                                    == 3);
        });
    }

    @ParameterizedTest
    @CsvSource({"2, 2", "120, " + LoopbackCluster.MOST_INFERRED_PARALLELISM})
    void batchExecutionInfersAReaderForEachRowGroupUpToItsLimitAndKeepsTheStepsChained(
            int groups, int expected, @TempDir Path folder) throws Exception {
        ParquetFiles.ids(folder.resolve("ids"), 0, groups * 10, 10);
        var env = batchEnvironment();
        TensorSource source = TensorSource.builder(folder.toString()).epochs(2).build();
        JobID job = run(TensorStream.from(env, source)
                        .shuffleBuffer(BUFFER, 0)
                        .batch(8)
                        .toDataStream())
                .getJobID();
        assertThat(CLUSTER.flink()
                        .getArchivedExecutionGraph(job)
                        .get()
                        .getAllVertices()
                        .values())
                .extracting(AccessExecutionJobVertex::getParallelism)
                .containsExactly(expected);
        assertThat(Ids.sorted(ledger.batches(), 0))
                .isEqualTo(Ids.sorted(ledger.batches(), 1))
                .isEqualTo(Ids.range(0, groups * 10));
    }

    @Test
    void shufflingAcrossSubtasksInBatchExecutionEndsEachEpochOnce() throws Exception {
        run(read(batchEnvironment())
                .shuffleBufferAcrossSubtasks(BUFFER, 0)
                .batch(64)
                .toDataStream());
        assertEveryRowOncePerEpoch(ledger.batches());
        assertAtMostOneShortBatchPerSubtaskAndEpoch(64);
    }

    @Test
    void endlessEpochsGoOnUntilTheJobIsCancelled() throws Exception {
        var env = CLUSTER.environment(1);
        List<TensorBatch> seen = new CopyOnWriteArrayList<>();
        CountDownLatch sixthEpoch = new CountDownLatch(1);
        ledger.onBatch(batch -> {
            if (batch.epoch() < 5) {
                seen.add(batch);
            } else {
                sixthEpoch.countDown();
            }
        });
        ledger.attachTo(
                TensorStream.from(env, dataset.builder().endlessEpochs().build())
                        .shuffleBuffer(BUFFER, 0)
                        .batch(64)
                        .toDataStream(),
                shared);
        JobClient job = env.executeAsync();
        sixthEpoch.await();
        assertThat(job.getJobStatus().get()).isEqualTo(JobStatus.RUNNING);
        IntStream.range(0, 5)
                .forEach(epoch -> assertThat(Ids.sorted(seen, epoch)).isEqualTo(Ids.range(0, SampleDataset.ROWS)));
    }

    @Test
    void droppedRowsAreReportedWithTheJobsResult() throws Exception {
        JobExecutionResult result = run(read(CLUSTER.environment(1))
                .shuffleBuffer(BUFFER, 0)
                .batch(64, LastBatch.DROP)
                .toDataStream());
        // 6000 rows are 93 batches and 48 rows.
        assertThat(ledger.batches()).hasSize(3 * 93).allMatch(batch -> batch.rowCount() == 64);
        assertThat(result.<Long>getAccumulatorResult("numRowsDropped")).isEqualTo(3 * 48);
    }

    @Test
    void aUsersBatchesAndRecordsCrossTheNetworkWithoutKryo() throws Exception {
        DataStream<TensorBatch> batches =
                read(CLUSTER.environment(2)).toDataStream().map(b -> b).rebalance();
        run(TensorStream.from(batches).records().map(r -> r).rebalance().map(TensorRecord::toBatch));
        assertEveryRowOncePerEpoch(ledger.batches());
    }

    @Test
    void anyStreamBecomesTensorsThroughTheBuilder() throws Exception {
        TensorSchema schema = Ids.SCHEMA.with("point", TensorType.of(ScalarType.FLOAT32, 2));
        DataStream<TensorBatch> rows = CLUSTER.environment(2)
                .fromSequence(0, 999)
                .map(id -> TensorBatch.builder(schema)
                        .addRow(id, new float[] {id, 2 * id})
                        .build());
        run(TensorStream.from(rows)
                .shuffleBufferAcrossSubtasks(BUFFER, 0)
                .batch(64)
                .toDataStream());
        assertThat(Ids.sorted(ledger.batches(), 0)).isEqualTo(Ids.range(0, 1000));
        assertAtMostOneShortBatchPerSubtaskAndEpoch(64);
        ledger.batches()
                .forEach(batch ->
                        batch.forEach(row -> assertThat(row.tensor("point").toFloatArray())
                                .containsExactly(row.getLong("id"), 2 * row.getLong("id"))));
    }

    @Test
    void aBadFileFailsTheJobByName(@TempDir Path folder) throws Exception {
        ParquetFiles.ids(folder.resolve("a"), 0, 10, 10);
        var batches = TensorStream.from(
                        CLUSTER.environment(2),
                        TensorSource.builder(folder.toString()).build())
                .toDataStream();
        Path bad = Files.writeString(folder.resolve("b.parquet"), "not Parquet at all");
        assertThatThrownBy(() -> run(batches)).hasStackTraceContaining("DatasetException: " + bad);
    }

    private void assertAtMostOneShortBatchPerSubtaskAndEpoch(int size) {
        assertThat(ledger.bySubtask())
                .allSatisfy(batches -> assertThat(batches.stream()
                                .filter(batch -> batch.rowCount() != size)
                                .map(TensorBatch::epoch))
                        .doesNotHaveDuplicates());
    }

    private static StreamExecutionEnvironment batchEnvironment() {
        return CLUSTER.environment(
                ExecutionConfig.PARALLELISM_DEFAULT,
                new Configuration().set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH));
    }

    private static TensorStream read(StreamExecutionEnvironment env) {
        return TensorStream.from(env, dataset.builder().build());
    }

    private JobExecutionResult run(DataStream<TensorBatch> batches) throws Exception {
        ledger.attachTo(batches, shared);
        return batches.getExecutionEnvironment().execute();
    }

    /** Notes which subtask read each row of the first epoch. */
    private static final class NoteReader extends RichMapFunction<TensorBatch, TensorBatch> {
        private final SharedReference<Map<Long, Integer>> readers;

        NoteReader(SharedReference<Map<Long, Integer>> readers) {
            this.readers = readers;
        }

        @Override
        public TensorBatch map(TensorBatch batch) {
            if (batch.epoch() == 0) {
                Ids.of(batch)
                        .forEach(id -> readers.get()
                                .put(id, getRuntimeContext().getTaskInfo().getIndexOfThisSubtask()));
            }
            return batch;
        }
    }
}
