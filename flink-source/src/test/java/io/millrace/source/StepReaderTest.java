package io.millrace.source;

import static io.millrace.serializers.fixtures.RemoteFileSystem.takeTraffic;
import static io.millrace.source.DrivenJob.run;
import static io.millrace.source.Steps.kb;
import static org.apache.flink.core.testutils.CommonTestUtils.waitUtil;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.serializers.CellCodec;
import io.millrace.serializers.fixtures.Ids;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.tensors.ScalarType;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StepReaderTest {
    /** Stays within its first cell until its thread is interrupted. */
    private static final class Stuck implements CellCodec {
        private static final long serialVersionUID = 1L;

        @Override
        public String name() {
            return "stuck";
        }

        @Override
        public ScalarType type() {
            return ScalarType.INT32;
        }

        @Override
        public Object decode(ByteBuffer cell) {
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
            return 0;
        }
    }

    @TempDir
    Path root;

    @BeforeEach
    void writeFiles() {
        IntStream.range(0, 3)
                .forEach(i -> ParquetFiles.idsWithPayload(root.resolve("data/" + i), 200L * i, 200, 20, 500));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void closingAReaderThatDecodesLeavesNoThreadAndNoOpenFile() throws Exception {
        try (DrivenJob job =
                new DrivenJob(builder().decode("payload", new Stuck()).build(), 1)) {
            job.runUntil(() -> !job.stepSplits.isEmpty());
            job.subtasks.get(0).receive();
            waitUtil(
                    () -> decoders().stream()
                            .flatMap(Stream::of)
                            .anyMatch(frame -> frame.getClassName().equals(Stuck.class.getName())),
                    Duration.ofSeconds(30),
                    "Nothing was decoded");
            assertThat(openFiles()).isNotEmpty();
        }
        assertThat(openFiles()).isEmpty();
        waitUtil(() -> decoders().isEmpty(), Duration.ofSeconds(30), "A decoder is left");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aReaderHoldsOneSplitBesideTheOneThatItEmitsAndOneMoreIfItReadsAhead(int ahead) throws Exception {
        try (DrivenJob job =
                new DrivenJob(builder().readAhead(kb(1024L * ahead)).build(), 1)) {
            while (job.turn()) {
                assertThat(job.subtasks.get(0).driven.reader.snapshotState(1)).hasSizeLessThanOrEqualTo(2 + ahead);
            }
            assertThat(job.stepSplits).hasSizeGreaterThan(3);
        }
    }

    @Test
    void theOutputsThatFlinkKeepsForSplitsAreReleased() throws Exception {
        try (DrivenJob job = new DrivenJob(builder().where("id <> 5").build(), 2)) {
            job.finish();
            assertThat(job.countSplits).isNotEmpty();
            assertThat(job.subtasks).flatMap(subtask -> subtask.splitOutputs).isEmpty();
        }
    }

    @Test
    void metricsCountBatchesRowsBytesAndTheEpoch() throws Exception {
        try (DrivenJob job = new DrivenJob(builder().epochs(2).build(), 1)) {
            job.finish();
            var driven = job.subtasks.get(0).driven;
            var io = driven.context.metricGroup().getIOMetricGroup();
            assertThat(io.getNumRecordsInCounter().getCount()).isEqualTo(120);
            assertThat(io.getNumBytesInCounter().getCount()).isGreaterThan(1200 * 500);
            assertThat(driven.metrics.getCounter("numRowsIn").orElseThrow().getCount())
                    .isEqualTo(1200);
            assertThat(driven.metrics.getGauge("epoch").orElseThrow().getValue())
                    .isEqualTo(1);
            assertThat(job.gauge("epoch")).isOne();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void withACacheThreeEpochsFetchAboutWhatOneDoes(boolean planned) throws Exception {
        long first = fetched(1, planned);
        assertThat(first).isGreaterThan(600 * 500);
        // Two row groups that are fetched side by side may both take the block in which they meet.
        assertThat(fetched(3, planned)).isLessThan(first + first / 5);
    }

    private long fetched(int epochs, boolean planned) throws Exception {
        TensorSourceBuilder builder =
                planned ? builder() : Steps.remote(root.resolve("data")).shuffleRowGroups(0);
        TensorSource source = builder.where("id <> 5")
                .epochs(epochs)
                .cacheDir(root.resolve("cache" + epochs).toString())
                .cacheSize(kb(64 << 10))
                .build();
        takeTraffic(root);
        assertThat(Ids.of(planned ? run(source, 1) : DrivenEnumerator.readAll(source)))
                .hasSize(599 * epochs);
        return takeTraffic(root).bytes();
    }

    private static List<StackTraceElement[]> decoders() {
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(thread -> thread.getKey().getName().startsWith("Millrace decoder"))
                .map(Map.Entry::getValue)
                .toList();
    }

    private List<Path> openFiles() throws IOException {
        List<Path> open = new ArrayList<>();
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            open.add(descriptor.getCanonicalFile().toPath());
        }
        Path folder = root.toRealPath();
        return open.stream().filter(file -> file.startsWith(folder)).toList();
    }

    private TensorSourceBuilder builder() {
        return Steps.remote(root.resolve("data"))
                .shuffle(0)
                .shuffleMemory(kb(64))
                .batchSize(10);
    }
}
