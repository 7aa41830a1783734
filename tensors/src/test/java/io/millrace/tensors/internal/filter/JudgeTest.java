package io.millrace.tensors.internal.filter;

import static io.millrace.tensors.ScalarType.FLOAT32;
import static io.millrace.tensors.ScalarType.INT32;
import static io.millrace.tensors.ScalarType.STRING;
import static io.millrace.tensors.internal.filter.Verdict.ALL;
import static io.millrace.tensors.internal.filter.Verdict.NONE;
import static io.millrace.tensors.internal.filter.Verdict.SOME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.Filter;
import io.millrace.tensors.ListType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.layout.Batches;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class JudgeTest {
    private ColumnType type = INT32;
    private ValueRange range;

    @Test
    void boundsSettleComparisonsAndLists() {
        range = new ValueRange(Rows.data(type, 10, 12), false, true, true, false);

        assertVerdict(NONE, "x < 10", "x > 12", "x = 10.5", "x IN (9, 13)", "x IS NULL", "IS_NAN(x)");
        assertVerdict(SOME, "x <= 10", "x IN (10, 12)", "HASH_SPLIT(x, 0, 0.5)");
        assertVerdict(ALL, "x BETWEEN 10 AND 12", "x IN (10, 11, 12)", "x <> 9", "x = 11 OR x > 0");
    }

    @Test
    void aPossibleNullOrNanStopsACertainVerdict() {
        type = FLOAT32;
        range = new ValueRange(Rows.data(type, 3, 3), false, true, true, false);
        assertVerdict(SOME, "x <> 3", "x = 3", "NOT x < 4");
        assertVerdict(NONE, "x > 3");

        range = new ValueRange(Rows.data(type, 3, 3), true, true, false, false);
        assertVerdict(SOME, "x = 3", "(x = 3) IS NOT TRUE");
        assertVerdict(NONE, "x <> 3");
    }

    @Test
    void aBoundThatIsNanNullOrCrossedIsUnknown() {
        type = FLOAT32;
        for (Object unknown : Arrays.asList(Float.NaN, null)) {
            range = new ValueRange(Rows.data(type, unknown, -0f), false, true, false, false);
            assertVerdict(SOME, "x < -5", "x >= 0");
            assertVerdict(NONE, "x > 0");
        }
        range = new ValueRange(Rows.data(type, 2, 1), false, true, false, false);
        assertVerdict(SOME, "x > 5", "x < 0");
    }

    @Test
    void crossedBoundsSettleNoComparisonOfTwoColumns() {
        Map<String, ValueRange> ranges = Map.of(
                "x", new ValueRange(Rows.data(type, 5, -3), false, true, false, false),
                "y", new ValueRange(Rows.data(type, -10, -4), false, true, false, false));
        for (String sql : List.of("x < y", "y > x")) {
            assertThat(Condition.bind(
                                    Filter.parse(sql),
                                    TensorSchema.of().with("x", type).with("y", type))
                            .judge(ranges::get))
                    .isEqualTo(SOME);
        }
    }

    @Test
    void truncatedStringsStillPrune() {
        type = STRING;
        range = new ValueRange(Rows.data(type, "ab", "ad"), false, true, false, false);

        assertVerdict(NONE, "x = 'aa'", "x IN ('a', 'ada')", "x > 'ad'");
        assertVerdict(SOME, "x = 'abz'", "x > 'ab'");
        assertVerdict(ALL, "x >= 'ab'");
    }

    @Test
    void theBoundsOfAListAreThoseOfItsElements() {
        type = new ListType(INT32);
        range = new ValueRange(Rows.data(INT32, 5, 5), true, true, false, false);

        assertVerdict(NONE, "ARRAY_CONTAINS(x, 4)");
        assertVerdict(SOME, "ARRAY_CONTAINS(x, 5)", "NOT ARRAY_CONTAINS(x, 5)", "ARRAY_CONTAINS(x, NULL)");
    }

    @Test
    void rowsThatAreAllNullSettleEveryTest() {
        for (ValueRange nulls : List.of(
                ValueRange.constant(Rows.data(type, (Object) null)),
                new ValueRange(null, true, false, false, true),
                new ValueRange(null, true, false, false, false))) {
            range = nulls;
            assertVerdict(NONE, "x = 1", "x <> 1", "x = x");
            assertVerdict(ALL, "x IS NULL", "HASH_SPLIT(x, 0, 0.5) OR HASH_SPLIT(x, 0.5, 1)");
        }
    }

    @Test
    void withNothingKnownOnlyTheTypeSettlesATest() {
        assertVerdict(SOME, "x = 1", "x < 1e20");
        assertVerdict(NONE, "x > 1e20");
    }

    @Test
    void aPartlyBoundFilterJudgesByTheColumnsItHas() {
        TensorBatch batch = Rows.of(INT32, 1);
        Function<String, Condition> bound = sql -> Condition.bindPartly(Filter.parse(sql), batch.schema());
        Function<String, ValueRange> ranges = Map.of("x", ValueRange.constant(Batches.column(batch, 0)))::get;

        assertThat(bound.apply("x = 2 AND y = 1").judge(ranges)).isEqualTo(NONE);
        assertThat(bound.apply("x = 1 OR y = 1").judge(ranges)).isEqualTo(ALL);
        assertThat(bound.apply("x = 1 AND NOT x < y").judge(ranges)).isEqualTo(SOME);
        assertThatIllegalStateException().isThrownBy(() -> bound.apply("y").select(batch, new int[1]));
    }

    private void assertVerdict(Verdict verdict, String... filters) {
        for (String sql : filters) {
            Condition condition = Condition.bind(Filter.parse(sql), TensorSchema.of(new TensorField("x", type)));
            assertThat(condition.judge(column -> range)).as(sql).isEqualTo(verdict);
        }
    }
}
