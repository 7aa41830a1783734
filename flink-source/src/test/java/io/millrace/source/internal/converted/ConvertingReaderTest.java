package io.millrace.source.internal.converted;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.fixtures.Ids;
import io.millrace.source.ConvertedSource;
import io.millrace.source.ConvertedSource.Conversion;
import io.millrace.tensors.ListType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorBatchBuilder;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.TensorType;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource.NumberSequenceSplit;
import org.apache.flink.core.io.InputStatus;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ConvertingReaderTest {
    private static final Conversion<Long> AS_ID = (record, rows) -> rows.addRow(record);
    private static final Duration DELAY = Duration.ofMillis(9);
    private static final Duration HOUR = Duration.ofHours(1);

    private final ScriptedReader inner = new ScriptedReader();
    private final Downstream downstream = new Downstream();
    private final AtomicLong nanos = new AtomicLong();
    private ConvertingReader<Long, NumberSequenceSplit> reader;

    @AfterEach
    void close() throws Exception {
        if (reader != null) {
            reader.close();
        }
    }

    @Test
    void theRecordsAtHandLeaveInOnePollAsABatchForEachSplitWithItsEarliestTimestamp() throws Exception {
        open(Ids.SCHEMA, AS_ID, null);
        inner.thenRecords("a", 3);
        inner.thenRecords("b", 7);
        inner.thenRecords("a", 1, 2);

        assertThat(poll()).containsExactly("[3, 1, 2] at 1001", "[7] at 1007");
        assertThat(poll()).isEmpty();
        assertThat(reader.isAvailable()).isNotDone();
    }

    @Test
    void aReaderThatSaysItHasNothingButIsAvailableAtOnceIsGatheredToo() throws Exception {
        open(Ids.SCHEMA, AS_ID, null);
        inner.afterEach = InputStatus.NOTHING_AVAILABLE;
        inner.thenRecords("a", 1, 2, 3);

        assertThat(poll()).containsExactly("[1, 2, 3] at 1001");
    }

    @Test
    void noRowIsHeldWhileAReaderSpinsOrWorksForItsNextRecord() throws Exception {
        open(Ids.SCHEMA, AS_ID, null);
        inner.thenRecords("a", 1);
        inner.then(output -> {});
        inner.then(output -> {
            nanos.addAndGet(ConvertingReader.LONGEST_POLL_NANOS);
            output.collect(2L, 2);
        });
        inner.thenRecords("a", 3);

        assertThat(poll()).containsExactly("[1] at 1001");
        assertThat(poll()).containsExactly("[2] at 2");
        assertThat(poll()).containsExactly("[3] at 1003");
    }

    @Test
    void aRecordMayGiveNoRowOrSeveralAndNoBatchIsEmpty() throws Exception {
        open(Ids.SCHEMA, (record, rows) -> LongStream.range(0, record).forEach(rows::addRow), null);
        inner.thenRecords("a", 0, 2, 1);
        inner.thenRecords("b", 0);

        assertThat(poll()).containsExactly("[0, 1, 0] at 1001");
    }

    @Test
    void aBatchEndsAtAFewMegabytesEvenIfOnePollGivesMore() throws Exception {
        TensorSchema schema = Ids.SCHEMA.with("image", new ListType(ScalarType.UINT8));
        open(schema, (record, rows) -> rows.addRow(record, new byte[record < 5 ? 1 : 1 << 20]), null);
        inner.then(output -> LongStream.range(0, 10).forEach(record -> output.collect(record, 0)));
        inner.thenRecords("a", 10);

        assertThat(poll()).containsExactly("[0, 1, 2, 3, 4, 5, 6] at 0", "[7, 8] at 0", "[9] at 0");
    }

    @Test
    void theBuilderKnowsTheSizeOfRowsOfAnyLayoutWithinAFewOffsets() {
        TensorBatchBuilder rows = TensorBatch.builder(Ids.SCHEMA
                .with("words", new ListType(ScalarType.STRING))
                .with("dense", TensorType.of(ScalarType.FLOAT32, 2, 2)));
        for (long id = 0; id < 100; id++) {
            rows.addRow(id, List.of("one", "three"), new float[4]);
        }

        assertThat(rows.sizeInBytes()).isEqualTo(100 * (8 + 4 + 2 * 4 + 8 + 4 * 4));
        assertThat(rows.build().sizeInBytes() - 4400).isBetween(0L, 16L);
        assertThat(rows.sizeInBytes()).isZero();
    }

    @Test
    void theReadersOwnWatermarksAndIdlenessAndTheEndOfASplitComeAfterTheRowsBeforeThem() throws Exception {
        open(Ids.SCHEMA, AS_ID, null);
        for (long record : new long[] {1, 2}) {
            inner.then(output -> {
                output.createOutputForSplit("a").collect(record, record);
                output.createOutputForSplit("a").emitWatermark(new Watermark(record));
            });
        }
        inner.then(output -> output.createOutputForSplit("a").markIdle());
        inner.thenRecords("a", 3);
        inner.then(output -> output.releaseOutputForSplit("a"));

        assertThat(poll()).containsExactly("[1, 2] at 1", "watermark 2", "idle");
        assertThat(poll()).containsExactly("[3] at 1003");
    }

    @Test
    void aValueOfTheWrongShapeOrTypeNamesItsColumnAndSplit() {
        TensorSchema schema = Ids.SCHEMA.with("features", TensorType.of(ScalarType.FLOAT32, 3));
        open(schema, (record, rows) -> rows.addRow(record == 1 ? record : "two", new float[2]), null);

        inner.thenRecords("clicks-0", 1, 2);
        assertThatThrownBy(this::poll).hasMessageContainingAll("split 'clicks-0'", "Column 'features'");
        assertThatThrownBy(this::poll).hasMessageContainingAll("split 'clicks-0'", "Column 'id'");
    }

    @Test
    void aTimeColumnThatIsMissingOrUnfitOrABadDurationIsRefusedAtOnce() {
        ConvertedSource source =
                ConvertedSource.of(new NumberSequenceSource(0, 1), Ids.SCHEMA.with("name", ScalarType.STRING), AS_ID);

        assertThatThrownBy(() -> source.eventTime("time", DELAY)).hasMessageContaining("'time'");
        assertThatThrownBy(() -> source.eventTime("name", DELAY)).hasMessageContaining("'name'");
        assertThatThrownBy(() -> source.eventTime("id", DELAY.negated())).hasMessageContaining("delay");
        assertThatThrownBy(() -> source.eventTime("id", DELAY).idleTimeout(Duration.ZERO))
                .hasMessageContaining("idle timeout");
    }

    @Test
    void aNullTimeNamesItsColumn() {
        open(Ids.SCHEMA, (record, rows) -> rows.addRow((Object) null), new TimeColumn("id", DELAY, null));
        inner.thenRecords("a", 1);

        assertThatThrownBy(this::poll).hasMessageContaining("'id'");
    }

    @Test
    void theWatermarkFollowsTheColumnOfTheSlowestSplitHoweverLongThatIsQuiet() throws Exception {
        openTimed(null, "a", "b");
        inner.thenRecords("a", 500, 495);
        inner.then(output -> output.emitWatermark(new Watermark(9999)));
        assertThat(poll()).containsExactly("[500, 495] at 495");
        assertThat(listenFor(HOUR)).isEmpty();

        inner.thenRecords("b", 100);
        assertThat(poll()).containsExactly("[100] at 100", "watermark 90");
        inner.thenRecords("b", 700);
        assertThat(poll()).containsExactly("[700] at 700", "watermark 490");
    }

    @Test
    void aQuietSplitStopsHoldingTimeBackAndAQuietReaderIsIdleUntilItsNextRow() throws Exception {
        openTimed(HOUR, "a", "b");
        assertThat(listenFor(HOUR.dividedBy(2))).isEmpty();
        inner.thenRecords("a", 500);
        assertThat(poll()).containsExactly("[500] at 500");

        assertThat(listenFor(HOUR.dividedBy(2))).containsExactly("watermark 490");
        assertThat(listenFor(HOUR.dividedBy(2))).containsExactly("idle");
        inner.thenRecords("b", 495);
        assertThat(poll()).containsExactly("active", "[495] at 495");
        assertThat(listenFor(HOUR)).containsExactly("idle");
    }

    @Test
    void neitherBackPressureNorAlignmentMakesASplitIdle() throws Exception {
        openTimed(HOUR, "a", "b");
        downstream.onBatch = () -> nanos.addAndGet(HOUR.toNanos());
        inner.thenRecords("a", 500);
        assertThat(poll()).containsExactly("[500] at 500");
        assertThat(reader.isAvailable()).isNotDone();
        inner.thenRecords("a", 600);
        nanos.addAndGet(HOUR.toNanos());
        assertThat(poll()).containsExactly("[600] at 600");

        reader.pauseOrResumeSplits(List.of("b"), List.of());
        assertThat(listenFor(HOUR.multipliedBy(2))).isEmpty();
        reader.pauseOrResumeSplits(List.of(), List.of("b"));
        assertThat(listenFor(HOUR.dividedBy(2))).isEmpty();
        assertThat(listenFor(HOUR.dividedBy(2))).containsExactly("watermark 590", "idle");
    }

    /** Flink's FileSource has one split at a time, and fails if it is asked to pause that. */
    @Test
    void theWrappedReaderIsAskedToPauseASplitOnlyWhileItHasAnother() throws Exception {
        openTimed(HOUR, "a");
        reader.pauseOrResumeSplits(List.of("a"), List.of());
        reader.pauseOrResumeSplits(List.of(), List.of("a"));
        reader.pauseOrResumeSplits(List.of("a"), List.of());
        inner.then(output -> output.releaseOutputForSplit("a"));
        poll();
        add("b");
        reader.pauseOrResumeSplits(List.of("b"), List.of());
        assertThat(inner.paused).isEmpty();

        add("c");
        assertThat(inner.paused).containsExactly("b");
        reader.pauseOrResumeSplits(List.of("c"), List.of("b"));
        assertThat(inner.paused).containsExactly("c");

        inner.then(output -> output.releaseOutputForSplit("b"));
        poll();
        reader.pauseOrResumeSplits(List.of(), List.of("c"));
        assertThat(inner.paused).isEmpty();
    }

    @Test
    void aReaderWithoutSplitsGoesIdleWhateverAnEarlierPartLeftAndWakesWhenGivenOne() throws Exception {
        downstream.output.createOutputForSplit("history").emitWatermark(new Watermark(5));
        downstream.output.releaseOutputForSplit("history");
        openTimed(null);
        assertThat(poll()).containsExactly("watermark 5");

        assertThat(listenFor(Duration.ofSeconds(4))).isEmpty();
        assertThat(listenFor(Duration.ofSeconds(1))).containsExactly("idle");
        CompletableFuture<Void> available = reader.isAvailable();
        add("a");
        assertThat(available).isDone();
        assertThat(poll()).containsExactly("active");
    }

    @Test
    void anIdleReaderIsActiveAgainAtItsEndSoThatTheLastWatermarkPasses() throws Exception {
        openTimed(HOUR);
        assertThat(listenFor(HOUR)).containsExactly("idle");

        inner.afterEach = InputStatus.END_OF_INPUT;
        assertThat(listenFor(HOUR)).containsExactly("active");
    }

    @Test
    void aWaitingReaderIsWokenToLookForIdlenessByAThreadThatEndsWithIt() throws Exception {
        openTimed(Duration.ofMillis(4));
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        reader.isAvailable().get();
        List<Thread> timers = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread) && thread.getName().startsWith("millrace-idleness"))
                .toList();

        assertThat(timers).hasSize(1);
        reader.close();
        timers.get(0).join();
    }

    private void open(TensorSchema schema, Conversion<Long> conversion, TimeColumn time) {
        reader = new ConvertingReader<>(inner, schema, conversion, time, nanos::get);
    }

    private void openTimed(Duration idleTimeout, String... splits) {
        open(Ids.SCHEMA, AS_ID, new TimeColumn("id", DELAY, idleTimeout));
        Stream.of(splits).forEach(this::add);
    }

    /** As Flink's source operator does it. */
    private void add(String split) {
        downstream.output.createOutputForSplit(split);
        reader.addSplits(List.of(new NumberSequenceSplit(split, 0, 0)));
    }

    private List<String> poll() throws Exception {
        reader.pollNext(downstream.output);
        return downstream.news();
    }

    /** Lets time pass within a poll that finds nothing. */
    private List<String> listenFor(Duration time) throws Exception {
        inner.then(output -> nanos.addAndGet(time.toNanos()));
        return poll();
    }
}
