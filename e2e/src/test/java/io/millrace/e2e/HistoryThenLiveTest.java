package io.millrace.e2e;

import static io.millrace.e2e.cluster.LoopbackCluster.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.e2e.cluster.Ledger;
import io.millrace.e2e.cluster.LoopbackCluster;
import io.millrace.e2e.cluster.Valve;
import io.millrace.e2e.cluster.ValvedJob;
import io.millrace.serializers.fixtures.Ids;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.source.ConvertedSource;
import io.millrace.source.TensorSource;
import io.millrace.source.TensorSourceBuilder;
import io.millrace.tensors.TensorBatch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.connector.base.source.hybrid.HybridSource;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.testutils.junit.SharedObjectsExtension;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every row once across the switch of a HybridSource, wherever a failure falls. */
@Timeout(120)
class HistoryThenLiveTest {
    enum History {
        PLAIN(builder -> builder),
        // The filter keeps every row, but statistics cannot tell, so the readers count first.
        STEPS(builder -> builder.where("id < 25 OR id >= 25")
                .shuffle(1)
                .shuffleMemory(MemorySize.parse("1kb"))
                .batchSize(10)),
        EVENT_TIME(builder -> builder.eventTime("id", Duration.ZERO));

        @SuppressWarnings("ImmutableEnumChecker")
        final UnaryOperator<TensorSourceBuilder> options;

        History(UnaryOperator<TensorSourceBuilder> options) {
            this.options = options;
        }
    }

    private static final int HISTORY_ROWS = 1000;
    private static final int ROWS = 1500;

    @RegisterExtension
    static final LoopbackCluster CLUSTER = new LoopbackCluster();

    private static Path folder;

    @RegisterExtension
    final SharedObjectsExtension shared = SharedObjectsExtension.create();

    @TempDir
    Path snapshots;

    private String savepoint;
    private boolean oneRegion = true;
    private Valve past;
    private Valve live;
    private ValvedJob job;

    @BeforeAll
    static void writeHistory(@TempDir Path temporary) {
        folder = temporary;
        ParquetFiles.ids(folder.resolve("0.parquet"), 0, HISTORY_ROWS / 2, 50);
        ParquetFiles.ids(folder.resolve("1.parquet"), HISTORY_ROWS / 2, HISTORY_ROWS / 2, 50);
    }

    @ParameterizedTest
    @EnumSource(History.class)
    void withoutAFailureAllHistoryComesFirstAndTheJobNeverRestarts(History history) throws Exception {
        start(history, 3);

        finishAndCheck();
        assertThat(CLUSTER.restarts(job.client())).isZero();
        for (List<TensorBatch> batches : job.ledger().bySubtask()) {
            assertThat(Ids.of(batches).stream().map(id -> id >= HISTORY_ROWS)).isSorted();
        }
    }

    @ParameterizedTest
    @EnumSource(History.class)
    void throughAFailureBeforeTheSwitch(History history) throws Exception {
        start(history, 2);
        past.pass(3, reader -> reader == 0);
        job.checkpoint();
        past.pass(2, reader -> reader == 0);
        past.fail(0);

        finishAndCheck();
        assertThat(job.ledger().restoredRows()).isPositive();
        assertThat(CLUSTER.restarts(job.client())).isOne();
    }

    /** HybridSource still counts reader 0 as finished, and would switch as soon as reader 1 is. */
    @ParameterizedTest
    @EnumSource(History.class)
    void throughTheRestartOfAReaderThatWasWaitingForTheSwitch(History history) throws Exception {
        start(history, 2);
        past.pass(1, reader -> reader == 1);
        await("both readers have rows to read", () -> past.readersWithSplits() == 2);
        job.checkpoint();
        past.runOnly(0);
        await("reader 0 has finished its history", () -> past.ended() > 0);
        past.runOnly(Valve.NOBODY);
        past.fail(1);
        await("the job has restarted", () -> CLUSTER.restarts(job.client()) > 0);
        past.runOnly(1);
        await(
                "the switch is made or prevented",
                () -> live.readersWithSplits() > 0 || CLUSTER.restarts(job.client()) > 1);

        finishAndCheck();
    }

    @ParameterizedTest
    @EnumSource(History.class)
    void throughAFailureAfterTheSwitchWithTheLastCheckpointBeforeIt(History history) throws Exception {
        oneRegion = history != History.EVENT_TIME;
        start(history, 2);
        past.pass(3, reader -> reader == 0);
        job.checkpoint();
        past.open();
        live.pass(20);
        live.fail(0);

        finishAndCheck();
        assertThat(job.ledger().restoredRows()).isPositive();
    }

    /** This reader says nothing until it is through its restored split, which belongs to a part that is over. */
    @Test
    void noCheckpointIsTakenWhileARestartedReaderIsBehindTheSwitch() throws Exception {
        start(History.EVENT_TIME, 2);
        await("both readers have rows to read", () -> past.readersWithSplits() == 2);
        job.checkpoint();
        past.open();
        live.pass(20);
        past.shut();
        live.fail(0);
        await("the job has restarted", () -> CLUSTER.restarts(job.client()) > 0);

        assertThatThrownBy(job::checkpoint).hasStackTraceContaining("until every restarted reader is back");
        finishAndCheck();
    }

    @Test
    void throughAFailureAndANewJobManagerAfterACheckpointOfLiveRows() throws Exception {
        start(History.PLAIN, 2);
        past.open();
        live.pass(20);
        job.checkpoint();
        live.pass(20);
        live.fail(1);
        live.pass(20);
        CLUSTER.replaceJobManager(job.client());

        finishAndCheck();
        assertThat(job.ledger().restoredRows()).isGreaterThan(HISTORY_ROWS);
    }

    @ParameterizedTest
    @EnumSource(History.class)
    void throughSavepointsBeforeAndAfterTheSwitchAtOtherParallelisms(History history) throws Exception {
        start(history, 2);
        past.pass(3, reader -> reader == 0);
        savepoint = job.stopInto(snapshots);
        start(history, 3);
        past.open();
        live.pass(20);
        savepoint = job.stopInto(snapshots);
        start(history, 2);

        finishAndCheck();
        assertThat(job.ledger().restoredRows()).isEqualTo(HISTORY_ROWS + 3 * 20);
    }

    @Test
    void aConvertedSourceWorksAloneAndGathersTheRecordsOfARateLimitedSource() throws Exception {
        ConvertedSource source = ConvertedSource.of(
                new DataGeneratorSource<>(id -> id, ROWS, Types.LONG), Ids.SCHEMA, (id, rows) -> rows.addRow(id));

        List<TensorBatch> batches = CLUSTER.environment(2)
                .fromSource(source, WatermarkStrategy.noWatermarks(), "source")
                .executeAndCollect(ROWS);

        assertThat(Ids.sorted(batches, 0)).isEqualTo(Ids.range(0, ROWS));
        assertThat(batches.size()).isLessThan(ROWS / 2);
    }

    private void start(History kind, int parallelism) throws Exception {
        past = new Valve(parallelism);
        live = new Valve(parallelism);
        TensorSource history =
                kind.options.apply(TensorSource.builder(folder.toString())).build();
        ConvertedSource numbers = ConvertedSource.of(
                live.around(new NumberSequenceSource(HISTORY_ROWS, ROWS - 1), shared),
                history.schema(),
                (id, rows) -> rows.addRow(id));

        Configuration settings = ValvedJob.settings(snapshots, 3);
        if (savepoint != null) {
            settings.set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint);
        }
        StreamExecutionEnvironment env = CLUSTER.environment(parallelism, settings);
        DataStream<TensorBatch> batches = env.fromSource(
                        HybridSource.builder(past.around(history, shared))
                                .addSource(numbers)
                                .build(),
                        WatermarkStrategy.noWatermarks(),
                        "source",
                        history.getProducedType())
                .uid(ValvedJob.SOURCE_UID);
        Ledger ledger = new Ledger();
        ledger.attachTo(batches, shared);
        if (oneRegion) {
            batches.rebalance().sinkTo(new DiscardingSink<>());
        }
        job = new ValvedJob(CLUSTER, env.executeAsync(), past, ledger);
    }

    private void finishAndCheck() throws Exception {
        live.open();
        assertThat(Ids.sorted(job.finish(), 0)).isEqualTo(Ids.range(0, ROWS));
    }
}
