package io.millrace.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.e2e.cluster.Ledger;
import io.millrace.e2e.cluster.LoopbackCluster;
import io.millrace.e2e.cluster.Timeline;
import io.millrace.e2e.cluster.Valve;
import io.millrace.e2e.cluster.ValvedJob;
import io.millrace.operators.TensorStream;
import io.millrace.serializers.TensorTypes;
import io.millrace.serializers.fixtures.Ids;
import io.millrace.sink.TensorSink;
import io.millrace.source.StepPosition;
import io.millrace.source.TensorSource;
import io.millrace.tensors.TensorBatch;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.testutils.junit.SharedObjectsExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Opens what each release stored, from e2e/released, and what this version stores. {@code -Dmillrace.release=NAME} keeps
 * the latter there as a new release's.
 */
class ReleasedFormatsTest {
    private static final Path RELEASED = Path.of("released").toAbsolutePath();
    private static final int START_STEP = 11;

    @RegisterExtension
    static final LoopbackCluster CLUSTER = new LoopbackCluster();

    @RegisterExtension
    final SharedObjectsExtension shared = SharedObjectsExtension.create();

    @TempDir
    Path folder;

    @TempDir
    Path checkpoints;

    static Stream<String> releases() {
        return Stream.of(RELEASED.toFile().listFiles(File::isDirectory))
                .map(File::getName)
                .sorted();
    }

    @ParameterizedTest
    @MethodSource("releases")
    void whatAReleaseStoredOpensWhole(String release) throws Exception {
        copy(RELEASED.resolve(release), folder);
        RootedFileSystem.show(folder);
        openAll();
    }

    @Test
    void whatThisVersionStoresOpensWhole() throws Exception {
        RootedFileSystem.show(folder);
        storeAll();
        String release = System.getProperty("millrace.release");
        if (release != null) {
            copy(folder, Files.createDirectory(RELEASED.resolve(release)));
        }
        openAll();
    }

    private void storeAll() throws Exception {
        StreamExecutionEnvironment env = CLUSTER.environment(1);
        env.fromData(TensorTypes.batches(DatasetRows.SCHEMA), DatasetRows.of(Ids.range(0, DatasetRows.ROWS)))
                .sinkTo(TensorSink.builder(StoredJobs.DATASET, DatasetRows.SCHEMA)
                        .partitionBy("day")
                        .encode("picture", "png")
                        .bloomFilters("name")
                        .rowGroupSize(MemorySize.parse("4kb"))
                        .pageSize(MemorySize.parse("1kb"))
                        .build());
        env.execute();

        TensorSource shuffled = StoredJobs.shuffled().build();
        Files.write(
                folder.resolve("order.txt"),
                Ids.of(byStep(read(shuffled))).stream().map(String::valueOf).toList());
        Files.writeString(
                folder.resolve("position.txt"),
                shuffled.plan().positionAfter(START_STEP - 1).toString());
        save("row-groups", StoredJobs::rowGroups, 8);
        save("steps", StoredJobs::steps, 5);
        save("watch", StoredJobs::watch, 2);
    }

    private void openAll() throws Exception {
        List<TensorBatch> rows = read(TensorSource.builder(StoredJobs.DATASET).build());
        assertThat(rows.get(0).schema()).isEqualTo(DatasetRows.SCHEMA);
        assertThat(Ids.sorted(rows, 0)).isEqualTo(Ids.range(0, DatasetRows.ROWS));
        DatasetRows.assertWhole(rows);

        List<Long> order = Files.readAllLines(folder.resolve("order.txt")).stream()
                .map(Long::valueOf)
                .toList();
        assertThat(Ids.of(byStep(read(StoredJobs.shuffled().build())))).isEqualTo(order);
        StepPosition position = StepPosition.parse(Files.readString(folder.resolve("position.txt")));
        assertThat(Ids.of(byStep(
                        read(StoredJobs.shuffled().startPosition(position).build()))))
                .isEqualTo(order.subList(START_STEP * 16, order.size()));

        List<TensorBatch> steps = finish("steps", StoredJobs::steps);
        assertThat(Ids.of(byStep(steps))).isEqualTo(order);
        DatasetRows.assertWhole(steps);

        List<Long> kept = Ids.range(StoredJobs.FIRST_KEPT, DatasetRows.ROWS);
        List<TensorBatch> buffered = finish("row-groups", StoredJobs::rowGroups);
        assertThat(List.of(Ids.sorted(buffered, 0), Ids.sorted(buffered, 1))).containsExactly(kept, kept);
        DatasetRows.assertWhole(buffered);
        assertThat(Ids.sorted(read(TensorSource.builder(StoredJobs.OUTPUT).build()), 0))
                .isEqualTo(Ids.of(buffered).stream().sorted().toList());

        StoredJobs watching = restored("watch");
        Timeline timeline = watching.watch();
        watching.env().executeAsync();
        timeline.awaitWatermark(DatasetRows.ROWS - 2);
        assertThat(timeline.ids()).isEqualTo(Ids.range(0, DatasetRows.ROWS));
    }

    /** Stops a job of two readers after so many batches of each. */
    private void save(String name, Consumer<StoredJobs> job, int batches) throws Exception {
        StoredJobs jobs = new StoredJobs(CLUSTER.environment(2, settings()), new Valve(2), shared);
        job.accept(jobs);
        ValvedJob running = new ValvedJob(CLUSTER, jobs.env().executeAsync(), jobs.valve(), null);
        jobs.valve().pass(batches);
        Files.move(
                Path.of(URI.create(running.stopInto(checkpoints))),
                Files.createDirectories(folder.resolve("savepoints")).resolve(name));
    }

    /** With three readers. */
    private StoredJobs restored(String name) {
        Configuration settings = settings()
                .set(
                        StateRecoveryOptions.SAVEPOINT_PATH,
                        folder.resolve("savepoints").resolve(name).toString());
        Valve valve = new Valve(3);
        valve.open();
        return new StoredJobs(CLUSTER.environment(3, settings), valve, shared);
    }

    private List<TensorBatch> finish(String name, Function<StoredJobs, Ledger> job) throws Exception {
        StoredJobs jobs = restored(name);
        Ledger ledger = job.apply(jobs);
        List<TensorBatch> batches = new ValvedJob(CLUSTER, jobs.env().executeAsync(), jobs.valve(), ledger).finish();
        assertThat(ledger.restoredRows()).isBetween(1L, (long) DatasetRows.ROWS);
        return batches;
    }

    private Configuration settings() {
        return ValvedJob.settings(checkpoints, 0);
    }

    private List<TensorBatch> read(TensorSource source) throws Exception {
        return TensorStream.from(CLUSTER.environment(2), source)
                .toDataStream()
                .executeAndCollect(Integer.MAX_VALUE >> 16);
    }

    private static List<TensorBatch> byStep(List<TensorBatch> batches) {
        return batches.stream()
                .sorted(Comparator.comparingLong(TensorBatch::step))
                .toList();
    }

    private static void copy(Path from, Path to) throws IOException {
        org.apache.commons.io.FileUtils.copyDirectory(from.toFile(), to.toFile());
    }
}
