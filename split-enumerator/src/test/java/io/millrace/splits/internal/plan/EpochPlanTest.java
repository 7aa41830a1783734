package io.millrace.splits.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.millrace.serializers.fixtures.Ids;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EpochPlanTest {
    /** Each row group is known by its row count, from 1 to 10. */
    private static final List<PlannedFile> TEN =
            Plans.files(new long[] {1, 2, 3}, new long[] {4}, new long[] {5, 6, 7, 8, 9, 10});

    private static final List<PlannedFile> WITH_GAPS = Plans.files(
            new long[] {}, new long[] {1, 0, 2}, new long[] {}, new long[] {0}, new long[] {3}, new long[] {4, 0});

    @Test
    void withoutASeedEveryEpochFollowsTheFiles() {
        assertThat(Plans.drain(plan(2, null, Plans.files(new long[] {5, 6}, new long[] {7}))))
                .extracting(
                        RowSplit::sequence,
                        RowSplit::epoch,
                        split -> split.currentRange().file().path(),
                        split -> split.currentRange().rowGroup(),
                        RowSplit::rows)
                .containsExactly(
                        tuple(0L, 0, "file:/d/0", 0, 5L),
                        tuple(1L, 0, "file:/d/0", 1, 6L),
                        tuple(2L, 0, "file:/d/1", 0, 7L),
                        tuple(3L, 1, "file:/d/0", 0, 5L),
                        tuple(4L, 1, "file:/d/0", 1, 6L),
                        tuple(5L, 1, "file:/d/1", 0, 7L));
    }

    @Test
    void eachSeedAndEpochHasAPermutationOfItsOwn() {
        List<List<Long>> orders = new ArrayList<>();
        for (long seed = 0; seed < 2; seed++) {
            for (int epoch = 0; epoch < 3; epoch++) {
                orders.add(order(seed, epoch));
            }
        }
        assertThat(orders)
                .doesNotHaveDuplicates()
                .doesNotContain(Ids.range(1, 11))
                .allSatisfy(order -> assertThat(order).containsExactlyInAnyOrderElementsOf(Ids.range(1, 11)));
    }

    /** A savepoint holds only a cursor into this order. */
    @Test
    void theOrderOfASeedNeverChanges() {
        assertThat(order(7, 1)).containsExactly(8L, 6L, 2L, 9L, 1L, 5L, 7L, 4L, 10L, 3L);
    }

    @Test
    void rowGroupsWithoutRowsMakeNoSplitsAndNoGapsInTheSequence() {
        List<RowSplit> splits = Plans.drain(plan(1, null, WITH_GAPS));
        assertThat(splits).extracting(RowSplit::rows).containsExactly(1L, 2L, 3L, 4L);
        assertThat(splits).extracting(RowSplit::sequence).containsExactly(0L, 1L, 2L, 3L);
    }

    @Test
    void endlessEpochsOverNoRowsEnd() {
        assertThat(plan(ReadSpec.ENDLESS, 0L, Plans.files(new long[] {0}, new long[] {}))
                        .next())
                .isNull();
    }

    @Test
    void endlessEpochsGoOn() {
        EpochPlan plan = plan(ReadSpec.ENDLESS, 0L, TEN);
        assertThat(Stream.generate(plan::next).limit(1003).toList().get(1002).epoch())
                .isEqualTo(100);
        assertThat(plan.pending()).isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 2, 3})
    void aPlanRestoredAfterEverySplitDealsWhatAnUnbrokenOneDoes(long seed) {
        EpochPlan plan = plan(3, seed, WITH_GAPS);
        List<RowSplit> splits = new ArrayList<>();
        for (RowSplit split = plan.next(); split != null; split = plan.next()) {
            splits.add(split);
            plan = new EpochPlan(Plans.spec(3, seed), plan.progress());
        }
        assertThat(splits).hasSize(12).isEqualTo(Plans.drain(plan(3, seed, WITH_GAPS)));
    }

    @Test
    void aFileLeavesTheProgressOnlyInItsLastEpoch() {
        EpochPlan plan = plan(2, null, Plans.files(new long[] {1, 2}, new long[] {3}));
        List<Integer> filesHeld = new ArrayList<>();
        while (plan.next() != null) {
            filesHeld.add(plan.progress().files().size());
        }
        assertThat(filesHeld).containsExactly(2, 2, 2, 2, 1, 0);
    }

    private static List<Long> order(long seed, int epoch) {
        return Plans.drain(plan(3, seed, TEN)).stream()
                .filter(split -> split.epoch() == epoch)
                .map(RowSplit::rows)
                .toList();
    }

    private static EpochPlan plan(int epochs, Long seed, List<PlannedFile> files) {
        return new EpochPlan(Plans.spec(epochs, seed), PlanProgress.start(files));
    }
}
