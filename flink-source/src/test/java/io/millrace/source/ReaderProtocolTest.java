package io.millrace.source;

import static org.apache.flink.core.testutils.CommonTestUtils.waitUtil;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.serializers.fixtures.Ids;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.source.internal.DatasetSource;
import io.millrace.source.internal.ReadSpecs;
import io.millrace.splits.internal.discovery.Notices;
import io.millrace.splits.internal.plan.DatasetRead;
import io.millrace.splits.internal.plan.PlannedFile;
import io.millrace.splits.internal.plan.Planner;
import io.millrace.splits.internal.plan.RowSplit;
import io.millrace.tensors.TensorBatch;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.groups.OperatorIOMetricGroup;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ReaderProtocolTest {
    /** A row group of 16 MB, which makes more batches than a reader fetches ahead. */
    private static final int ROWS = 4000;

    private static final int PAYLOAD = 4096;

    @TempDir
    static Path root;

    private static DatasetSource<TensorBatch> source;
    private static PlannedFile large;
    private static PlannedFile small;

    @BeforeAll
    static void writeFiles() {
        ParquetFiles.idsWithPayload(root.resolve("large"), 0, 2 * ROWS, ROWS, PAYLOAD);
        ParquetFiles.idsWithPayload(root.resolve("small"), 10_000, 10, 10, PAYLOAD);
        DatasetRead spec = ReadSpecs.resolve(List.of(root.toString()), new Configuration(), Notices.toLog());
        source = DatasetSource.ofBatches(spec, new Configuration());
        List<PlannedFile> files = Planner.plan(spec, 1 << 20, Notices.toLog());
        large = files.get(0);
        small = files.get(1);
    }

    @Test
    void waitingForTheConsumerCountsEvenWhereASplitIsOneBatch() throws Exception {
        try (var driven = reader(smallSplit(0))) {
            driven.pollToEnd();
            assertThat(driven.metrics
                            .<Double>getGauge("backPressuredTimeMs")
                            .orElseThrow()
                            .getValue())
                    .isPositive();
        }
    }

    @Test
    void aReaderThatRestoredNothingAsksAtStart() throws Exception {
        try (var driven = reader()) {
            assertThat(driven.context.getNumSplitRequests()).isOne();
        }
    }

    @Test
    void aReaderThatRestoredSplitsAsksOnlyWhenAllAreDone() throws Exception {
        try (var driven = reader(smallSplit(0), smallSplit(1))) {
            driven.pollBatches(2);
            assertThat(driven.context.getNumSplitRequests()).isZero();
            driven.pollToEnd();
            assertThat(driven.context.getNumSplitRequests()).isOne();
        }
    }

    @Test
    void restoredSplitsAreReadInTheirPlannedOrder() throws Exception {
        try (var driven = reader(smallSplit(10), smallSplit(2), smallSplit(9))) {
            assertThat(driven.pollToEnd()).extracting(TensorBatch::epoch).containsExactly(2, 9, 10);
        }
    }

    @Test
    void twoFailuresInOneSplitLoseAndRepeatNothing() throws Exception {
        assertThat(readFailingTwice(largeSplit(0), 2)).isEqualTo(Ids.range(0, ROWS));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void twoFailuresInASplitOfSeveralRangesLoseAndRepeatNothing(int batchesBetween) throws Exception {
        RowSplit split = new RowSplit(
                0,
                0,
                List.of(
                        large.range(1, 100, 1300),
                        small.range(0, 3, 3),
                        small.range(0, 3, 8),
                        large.range(0, 2000, 2700),
                        large.range(0, 3000, 3010),
                        large.range(0, 5, 1500)),
                0);
        assertThat(readFailingTwice(split, batchesBetween))
                .isEqualTo(Stream.of(
                                Ids.range(4100, 5300),
                                Ids.range(10_003, 10_008),
                                Ids.range(2000, 2700),
                                Ids.range(3000, 3010),
                                Ids.range(5, 1500))
                        .flatMap(List::stream)
                        .toList());
    }

    @Test
    void aCheckpointHoldsTheEmittedPositionThoughMoreIsFetched() throws Exception {
        try (var driven = reader(largeSplit(0))) {
            driven.pollBatches(1);
            awaitBlockedFetcher();
            assertThat(driven.checkpoint())
                    .containsExactly(largeSplit(0).at(driven.emitted().get(0).rowCount()));
        }
    }

    @Test
    void emptySplitsAndOneRestoredAtItsLastRowAreReportedFinished() throws Exception {
        try (var driven = reader(
                new RowSplit(0, 0, List.of(), 0),
                new RowSplit(1, 0, List.of(small.range(0, 4, 4)), 0),
                smallSplit(2).at(10))) {
            driven.pollUntil(() -> driven.context.getNumSplitRequests() == 1);
            assertThat(driven.checkpoint()).isEmpty();
            assertThat(driven.pollToEnd()).isEmpty();
        }
    }

    @Test
    void aLargeRowGroupComesInBatchesOfAFewMegabytesThatLaterReadsLeaveAlone() throws Exception {
        try (var driven = reader(largeSplit(0), smallSplit(1))) {
            for (TensorBatch batch : driven.pollToEnd()) {
                assertThat(batch.sizeInBytes()).isLessThan(6 << 20);
                batch.forEach(row -> assertThat(row.getBytes("payload"))
                        .isEqualTo(ByteBuffer.wrap(ParquetFiles.payload(row.getLong("id"), PAYLOAD))));
            }
            assertThat(Ids.of(driven.emitted())).hasSize(ROWS + 10);
        }
    }

    @Test
    void aPausedSplitWaitsWhileAnotherIsReadAndThenGoesOnWhereItStopped() throws Exception {
        try (var driven = reader(largeSplit(0), smallSplit(1))) {
            driven.pollBatches(1);
            driven.reader.pauseOrResumeSplits(List.of("0"), List.of());
            driven.pollUntil(() -> driven.reader.snapshotState(1).size() == 1);
            assertThat(Ids.sorted(driven.emitted(), 1)).isEqualTo(Ids.range(10_000, 10_010));
            assertThat(Ids.sorted(driven.emitted(), 0)).hasSizeLessThan(ROWS);
            driven.reader.pauseOrResumeSplits(List.of(), List.of("0"));
            assertThat(Ids.sorted(driven.pollToEnd(), 0)).isEqualTo(Ids.range(0, ROWS));
        }
    }

    @Test
    void closingEndsAFetcherWhoseOnlySplitIsPaused() throws Exception {
        try (var driven = reader(largeSplit(0), smallSplit(1))) {
            driven.pollBatches(1);
            driven.reader.pauseOrResumeSplits(List.of("0"), List.of());
            driven.pollUntil(() -> driven.reader.snapshotState(1).size() == 1);
            awaitBlockedFetcher();
        }
        waitUtil(() -> fetchers().isEmpty(), Duration.ofSeconds(30), "A fetcher is left");
    }

    @Test
    void metricsCountRowsBytesTimesAndTheEpoch() throws Exception {
        try (var driven = reader(largeSplit(0), smallSplit(3))) {
            driven.pollBatches(1);
            awaitBlockedFetcher();
            List<TensorBatch> batches = driven.pollToEnd();
            OperatorIOMetricGroup io = driven.context.metricGroup().getIOMetricGroup();
            assertThat(io.getNumRecordsInCounter().getCount()).isEqualTo(batches.size());
            // One of the large file's two row groups.
            assertThat(io.getNumBytesInCounter().getCount())
                    .isBetween((long) ROWS * PAYLOAD, large.file().length() * 6 / 10);
            assertThat(driven.metrics.getCounter("numRowsIn").orElseThrow().getCount())
                    .isEqualTo(ROWS + 10);
            assertThat(driven.metrics.getGauge("epoch").orElseThrow().getValue())
                    .isEqualTo(3);
            for (String time : List.of("ioTimeMs", "decodeTimeMs", "backPressuredTimeMs")) {
                assertThat(driven.metrics.<Double>getGauge(time).orElseThrow().getValue())
                        .as(time)
                        .isPositive();
            }
        }
    }

    /** The ids that a transactional sink would keep. Each failure comes one batch after a checkpoint. */
    private static List<Long> readFailingTwice(RowSplit split, int batchesBetween) throws Exception {
        List<Long> kept = new ArrayList<>();
        List<RowSplit> state = List.of(split);
        for (int failure = 0; failure < 2; failure++) {
            try (var driven = new DrivenReader<>(source, state)) {
                driven.pollBatches(batchesBetween);
                state = driven.checkpoint();
                kept.addAll(Ids.of(driven.emitted()));
                driven.pollBatches(1);
            }
        }
        try (var driven = new DrivenReader<>(source, state)) {
            kept.addAll(Ids.of(driven.pollToEnd()));
        }
        return kept;
    }

    private static void awaitBlockedFetcher() throws Exception {
        waitUtil(
                () -> fetchers().stream().anyMatch(thread -> thread.getState() == Thread.State.WAITING),
                Duration.ofSeconds(30),
                "The fetcher never waited");
    }

    private static List<Thread> fetchers() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("Source Data Fetcher"))
                .toList();
    }

    private static DrivenReader<RowSplit> reader(RowSplit... restored) throws Exception {
        return new DrivenReader<>(source, List.of(restored));
    }

    private static RowSplit largeSplit(int sequenceAndEpoch) {
        return new RowSplit(sequenceAndEpoch, sequenceAndEpoch, List.of(large.range(0, 0, ROWS)), 0);
    }

    private static RowSplit smallSplit(int sequenceAndEpoch) {
        return new RowSplit(sequenceAndEpoch, sequenceAndEpoch, List.of(small.range(0, 0, 10)), 0);
    }
}
