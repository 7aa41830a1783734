package io.millrace.splits.internal.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.splits.internal.plan.DataFile;
import io.millrace.splits.internal.plan.Plans;
import io.millrace.splits.internal.plan.RowRange;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.connector.testutils.source.reader.TestingSplitEnumeratorContext;
import org.junit.jupiter.api.Test;

class LiveEnumeratorTest {
    private static final long NEVER = Long.MIN_VALUE;

    private final Queue<Discovery.Look> looks = new ArrayDeque<>();
    private final List<Long> lowestHolds = new ArrayList<>();
    private final Map<Integer, LiveEvents.Lull> told = new HashMap<>();
    private final Map<Integer, LiveSplit> given = new HashMap<>();
    private final List<LiveState> beforeHandlers = new ArrayList<>();
    private long nanos;
    private TestingSplitEnumeratorContext<LiveSplit> context;
    private LiveEnumerator enumerator;

    private void start(boolean timed, LiveState state) {
        context = new TestingSplitEnumeratorContext<>(2) {
            @Override
            public void sendEventToSourceReader(int subtask, SourceEvent event) {
                told.put(subtask, (LiveEvents.Lull) event);
            }

            @Override
            public <T> void callAsync(Callable<T> work, BiConsumer<T, Throwable> handler) {
                super.callAsync(work, (result, failure) -> {
                    beforeHandlers.add(enumerator.snapshotState(0));
                    handler.accept(result, failure);
                });
            }

            @Override
            public void assignSplit(LiveSplit split, int subtask) {
                given.put(subtask, split);
            }
        };
        context.registerReader(0, "localhost");
        context.registerReader(1, "localhost");
        Discovery scripted = (cursor, room, reached) -> {
            lowestHolds.add(reached);
            return looks.isEmpty() ? found() : looks.remove();
        };
        enumerator = new LiveEnumerator(
                context,
                state,
                scripted,
                new LiveTiming(Duration.ofSeconds(1), timed, Duration.ofNanos(100), () -> nanos));
        enumerator.start();
    }

    private void start() {
        start(true, LiveState.initial(Plans.spec(1, null)));
    }

    private static Discovery.Look found(long... holds) {
        return new Discovery.Look(
                new Cursor.Files(new TreeMap<>()),
                LongStream.of(holds)
                        .mapToObj(hold -> new PendingGroup(
                                new RowRange(
                                        new DataFile("file:/" + hold, 1, Plans.LAYOUT, Map.of(), null),
                                        0,
                                        Plans.PLACE,
                                        0,
                                        1),
                                hold))
                        .toList(),
                null);
    }

    private void look(long... holds) {
        looks.add(found(holds));
        context.triggerAllActions();
    }

    private void ask(int subtask, long reached) {
        given.remove(subtask);
        enumerator.handleSourceEvent(subtask, new LiveEvents.Reached(reached));
        enumerator.handleSplitRequest(subtask, null);
    }

    private String fileOf(int subtask) {
        return given.get(subtask).rows().ranges().get(0).file().path();
    }

    @Test
    void groupsGoEarliestFirstEachWithAWatermarkBehindItselfAndTheTimesRead() {
        start();
        look(30, 10, 20);
        ask(0, NEVER);
        assertThat(fileOf(0)).isEqualTo("file:/10");
        assertThat(given.get(0).watermark()).isEqualTo(NEVER);
        ask(0, 25);
        assertThat(fileOf(0)).isEqualTo("file:/20");
        assertThat(given.get(0).watermark()).isEqualTo(20);
        ask(1, NEVER);
        assertThat(given.get(1).watermark()).isEqualTo(25);
    }

    @Test
    void aReaderWithoutASplitFollowsTheTimeOfTheOthers() {
        start();
        look(10);
        ask(0, NEVER);
        ask(1, NEVER);
        ask(0, 15);
        assertThat(told)
                .containsEntry(0, new LiveEvents.Lull(15, false))
                .containsEntry(1, new LiveEvents.Lull(15, false));
    }

    @Test
    void withoutEventTimeAReaderIsIdleOnceALookHasFoundNothingForIt() {
        start(false, LiveState.initial(Plans.spec(1, null)));
        ask(0, NEVER);
        assertThat(told).isEmpty();
        look();
        assertThat(told.remove(0).idle()).isTrue();
        look();
        assertThat(told).isEmpty();
        nanos = 1_000_000_000;
        look();
        assertThat(told.get(0).idle()).as("told again").isTrue();
    }

    @Test
    void theSourceIsIdleAfterItsTimeoutAndASplitThatWakesItHoldsAllReaders() {
        start();
        look();
        ask(0, 5);
        nanos = 1000;
        look();
        assertThat(told.get(0).idle()).as("idle while a reader is busy").isFalse();
        ask(1, 5);
        nanos = 1099;
        look();
        assertThat(told.get(1).idle()).isFalse();
        nanos = 1100;
        look();
        assertThat(told.values()).hasSize(2).allMatch(LiveEvents.Lull::idle);

        look(10, 20);
        ask(1, 29);
        assertThat(told.get(1).watermark()).isEqualTo(5);
        ask(0, 19);
        assertThat(told.get(1)).isEqualTo(new LiveEvents.Lull(5, false));
        nanos += 1_000_000_000;
        look();
        assertThat(told.get(1).watermark()).isEqualTo(29);
    }

    /** Alignment can keep a reader from acting on the news that its idleness is over, for any length of time. */
    @Test
    void aSplitHoldsAllReadersThoughItsOwnWasToldLongAgoThatItIsNoLongerIdle() {
        start();
        look();
        ask(0, 5);
        ask(1, 5);
        nanos = 100;
        look();
        assertThat(told.values()).hasSize(2).allMatch(LiveEvents.Lull::idle);
        look(10);
        assertThat(told.get(1).idle()).isFalse();
        ask(0, 19);
        look(20, 30);
        assertThat(given).containsOnlyKeys(0, 1);

        ask(0, 39);
        nanos += 2_000_000_000;
        look();

        assertThat(told.get(0).watermark())
                .as("while reader 1 has the rows after 20")
                .isLessThanOrEqualTo(20);
    }

    @Test
    void rightAfterACheckpointANewFileWaitsInCaseTheJobIsStopping() {
        start();
        look();
        ask(0, NEVER);
        enumerator.notifyCheckpointComplete(1);
        looks.add(found(10));
        context.getExecutorService().triggerPeriodicScheduledTasks();
        context.getExecutorService().trigger();
        assertThat(enumerator.snapshotState(2).pending()).hasSize(1);
        assertThat(given).isEmpty();
        context.getExecutorService().triggerAll();
        assertThat(given).containsOnlyKeys(0);
    }

    @Test
    void aReturnedSplitGoesToAWaitingReaderWithItsOldWatermark() {
        start();
        look(10);
        ask(0, 8);
        ask(1, 50);
        enumerator.addSplitsBack(List.of(given.remove(0)), 0);
        assertThat(given).containsOnlyKeys(1);
        assertThat(fileOf(1)).isEqualTo("file:/10");
        assertThat(given.get(1).watermark()).isEqualTo(8);
    }

    @Test
    void aFailedReadersRequestIsForgotten() {
        start();
        ask(0, NEVER);
        enumerator.addSplitsBack(List.of(), 0);
        look(10);
        assertThat(given).isEmpty();
    }

    @Test
    void filesThatHadNoRoomHoldTimeAlsoAfterARestore() {
        start();
        looks.add(new Discovery.Look(
                found().cursor(), found(LongStream.range(100, 1100).toArray()).groups(), 40L));
        context.triggerAllActions();
        ask(0, 500);
        LiveSplit before = given.get(0);
        assertThat(before.watermark()).isEqualTo(40);

        start(true, enumerator.snapshotState(1));
        ask(0, 500);
        assertThat(given.get(0).watermark()).isEqualTo(NEVER);
        assertThat(given.get(0).splitId()).isNotEqualTo(before.splitId());
        look();
        assertThat(lowestHolds).containsExactly(NEVER, NEVER);
    }

    @Test
    void aLookChangesNoStateUntilItsHandlerRuns() {
        start();
        look(10);
        assertThat(beforeHandlers.get(0).cursor()).isEqualTo(new Cursor.Start());
        assertThat(beforeHandlers.get(0).pending()).isEmpty();
        assertThat(enumerator.snapshotState(1).pending()).hasSize(1);
    }
}
