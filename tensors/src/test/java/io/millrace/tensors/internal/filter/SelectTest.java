package io.millrace.tensors.internal.filter;

import static io.millrace.tensors.ScalarType.BINARY;
import static io.millrace.tensors.ScalarType.BOOL;
import static io.millrace.tensors.ScalarType.DATE;
import static io.millrace.tensors.ScalarType.FLOAT16;
import static io.millrace.tensors.ScalarType.FLOAT32;
import static io.millrace.tensors.ScalarType.FLOAT64;
import static io.millrace.tensors.ScalarType.INT32;
import static io.millrace.tensors.ScalarType.INT64;
import static io.millrace.tensors.ScalarType.NULL;
import static io.millrace.tensors.ScalarType.STRING;
import static io.millrace.tensors.ScalarType.UINT64;
import static io.millrace.tensors.ScalarType.UINT8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.Filter;
import io.millrace.tensors.ListType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.TimeResolution;
import io.millrace.tensors.TimeType;
import io.millrace.tensors.TimestampType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SelectTest {
    private TensorBatch batch;

    @Test
    void aNullPassesNeitherAComparisonNorItsNegation() {
        batch = Rows.of(INT32, 1, null, 3);

        assertKeeps("x = 1", 0);
        assertKeeps("NOT x = 1", 2);
        assertKeeps("x NOT IN (1, 2)", 2);
        assertKeeps("x IS NULL", 1);
        assertKeeps("x = 1 OR TRUE", 0, 1, 2);
        assertKeeps("NOT (x = 1 AND FALSE)", 0, 1, 2);
        assertKeeps("NOT (x = 1 OR FALSE)", 2);
        assertKeeps("(x = 1) IS NOT TRUE", 1, 2);
    }

    @Test
    void aBooleanColumnIsACondition() {
        batch = Rows.of(BOOL, true, false, null);

        assertKeeps("x", 0);
        assertKeeps("NOT x", 1);
        assertKeeps("x IS FALSE", 1);
        assertKeeps("x IS NOT FALSE", 0, 2);
    }

    @Test
    void aColumnOfOnlyNullsComparesWithAnything() {
        batch = Rows.of(NULL, null, null);

        assertKeeps("x = 1 OR x <> 'a' OR x = x OR NOT IS_NAN(x) OR NOT ARRAY_CONTAINS(x, 1)");
        assertKeeps("x IS NULL", 0, 1);
    }

    @Test
    void nanPassesOnlyNotEqualAndZerosAreEqual() {
        for (ColumnType type : List.of(FLOAT16, FLOAT32, FLOAT64)) {
            batch = Rows.of(type, Double.NaN, -0.0, 0.0, 3.0, null);

            assertKeeps("x = 0", 1, 2);
            assertKeeps("x < 0");
            assertKeeps("x >= -0.0", 1, 2, 3);
            assertKeeps("x <> 3", 0, 1, 2);
            assertKeeps("NOT x < 3", 0, 3);
            assertKeeps("x <> x", 0);
            assertKeeps("IS_NAN(x)", 0);
            assertKeeps("NOT IS_NAN(x)", 1, 2, 3);
        }
    }

    @Test
    void aLiteralIsRoundedToTheFloatTypeOnce() {
        batch = Rows.of(FLOAT32, 0.1f, 1f, Math.nextUp(1f));
        assertKeeps("x = 0.1", 0);
        assertKeeps("x = 1.000000059604644775390625", 1);
        assertKeeps("x = 1.000000059604644775390625000001", 2);

        batch = Rows.of(FLOAT16, 0.1, 2048, 2050);
        assertKeeps("x <= 0.1", 0);
        assertKeeps("x = 2049", 1);
        assertKeeps("x = 2049.00000000000000000001", 2);
    }

    @Test
    void aLiteralTooLargeForTheFloatTypeIsNotInfinity() {
        batch = Rows.of(FLOAT16, Double.NEGATIVE_INFINITY, -65504, 65504, Double.POSITIVE_INFINITY);

        assertKeeps("x = 1e6");
        assertKeeps("x > 1e6", 3);
        assertKeeps("x BETWEEN -1e999999999 AND 1e999999999", 1, 2);
        assertKeeps("x = DOUBLE '-Infinity'", 0);
    }

    @Test
    void integersAndDecimalsCompareExactlyWithAnyNumber() {
        batch = Rows.of(UINT8, 0, 2, 3, 255);
        assertKeeps("x < 2.5", 0, 1);
        assertKeeps("x IN (2.0, 2.5, 256, -1)", 1);
        assertKeeps("x < 1000 AND x > -1 AND x < 1e999999999", 0, 1, 2, 3);
        assertKeeps("x >= 1e-999999999", 1, 2, 3);

        batch = Rows.of(
                UINT64, 1, BigInteger.TWO.pow(63), BigInteger.TWO.pow(63).add(BigInteger.ONE));
        assertKeeps("x > 9223372036854775808", 2);

        batch = Rows.of(INT64, 9007199254740992L, 9007199254740993L);
        assertKeeps("x = 9007199254740993", 1);

        batch = Rows.of(new DecimalType(5, 2), new BigDecimal("-0.01"), new BigDecimal("0.10"));
        assertKeeps("x = 0.1", 1);
        assertKeeps("x < -0.001", 0);
    }

    @Test
    void stringsAndBinariesCompareByUnsignedBytes() {
        batch = Rows.of(STRING, "", "Z", "a", "\uFF5E", "😀");
        assertKeeps("x < 'a'", 0, 1);
        assertKeeps("x > '\uFF5E'", 4);

        batch = Rows.of(BINARY, new byte[] {'a'}, new byte[] {-1});
        assertKeeps("x > X'7F'", 1);
        assertKeeps("x = 'a'", 0);
    }

    @Test
    void timesCompareExactlyAcrossResolutionsAndInUtc() {
        batch = Rows.of(
                new TimestampType(TimeResolution.SECONDS, "Asia/Tokyo"), Instant.ofEpochSecond(-1), Instant.EPOCH);
        assertKeeps("x = '1970-01-01'", 1);
        assertKeeps("x = '1970-01-01 09:00+09:00'", 1);
        assertKeeps("x < TIMESTAMP '1969-12-31 23:59:59.000000001'", 0);

        batch = Rows.of(new TimestampType(TimeResolution.NANOS, null), Long.MIN_VALUE, Long.MAX_VALUE);
        assertKeeps("x BETWEEN DATE '0001-01-01' AND DATE '9999-12-31'", 0, 1);

        batch = Rows.of(DATE, LocalDate.of(2026, 1, 1), LocalDate.of(2026, 1, 2));
        assertKeeps("x >= '2026-01-01 00:00:01'", 1);

        batch = Rows.of(new TimeType(TimeResolution.MILLIS), LocalTime.NOON, LocalTime.of(12, 0, 0, 1_000_000));
        assertKeeps("x > '12:00:00.0005'", 1);
    }

    @Test
    void arrayContainsIsUnknownOnlyForANullList() {
        batch = Rows.of(new ListType(INT32), List.of(1, 0), Arrays.asList(2, null), List.of(), null);

        assertKeeps("ARRAY_CONTAINS(x, 0)", 0);
        assertKeeps("NOT ARRAY_CONTAINS(x, 0)", 1, 2);
        assertKeeps("ARRAY_CONTAINS(x, NULL)", 1);
    }

    @Test
    void arrayContainsSearchesTensorsAndNestedLists() {
        int[] large = new int[5000];
        large[4999] = 7;
        batch = Rows.of(TensorType.of(INT32, 50, 100), new int[5000], large, null, large)
                .slice(1, 3);
        assertKeeps("ARRAY_CONTAINS(x, 7)", 0, 2);

        batch = Rows.of(new ListType(TensorType.of(INT32, 1)), Arrays.asList(null, List.of(1)), List.of(List.of(0)));
        assertKeeps("ARRAY_CONTAINS(x, 0)", 1);
    }

    @Test
    void veryLongListsAndChainsWork() {
        batch = Rows.of(INT64, IntStream.range(0, 3000).boxed().toArray());
        int[] thirds = IntStream.range(0, 1000).map(i -> 3 * i).toArray();

        assertKeeps(joined(100_000, ", ", i -> "" + 3 * i, "x IN (") + ")", thirds);
        assertKeeps(joined(10_000, " OR ", i -> "x = " + 3 * i, ""), thirds);
        assertKeeps(joined(10_000, " OR ", i -> "(x >= " + 3 * i + " AND x < " + (3 * i + 1) + ")", ""), thirds);

        batch = Rows.of(STRING, IntStream.range(0, 3000).mapToObj(i -> "k" + i).toArray());
        assertKeeps(joined(100_000, ", ", i -> "'k" + 3 * i + "'", "x IN (") + ")", thirds);
    }

    @Test
    void aMismatchNamesTheColumnAndBothTypes() {
        TensorSchema schema =
                TensorSchema.of().with("label", INT32).with("day", DATE).with("tags", new ListType(STRING));

        assertRefused(schema, "label = '1'", "column 'label', which is int32, with the string '1'");
        assertRefused(schema, "label", "which is int32, with the boolean TRUE");
        assertRefused(schema, "label < day", "'label', which is int32, with the column 'day', which is date");
        assertRefused(schema, "day > 20260101", "which is date, with the number 20260101");
        assertRefused(schema, "day > '1/2/2026'", "such as '2026-01-31'");
        assertRefused(schema, "tags = 'a'", "ARRAY_CONTAINS");
        assertRefused(schema, "ARRAY_CONTAINS(tags, 1)", "which is list<string>, with the number 1");
        assertRefused(schema, "ARRAY_CONTAINS(label, 1)", "'label' is int32");
        assertRefused(schema, "IS_NAN(day)", "'day' is date");
        assertRefused(schema, "TRUE OR Lable = 1", "'Lable', which does not exist. Did you mean 'label'?");
        assertRefused(schema, "day = \"2026-01-01\"", "single quotes");
    }

    @Test
    void columnsAreListedOnceInOrder() {
        assertThat(Condition.columnsOf(Filter.parse("b < a.c OR NOT (IS_NAN(d) AND b = 1) IS TRUE")))
                .containsExactly("b", "a.c", "d");
    }

    private static String joined(int count, String separator, Function<Integer, String> term, String prefix) {
        return IntStream.range(0, count).boxed().map(term).collect(Collectors.joining(separator, prefix, ""));
    }

    private void assertKeeps(String sql, int... rows) {
        assertThat(Rows.kept(batch, sql)).as("%.80s", sql).isEqualTo(rows);
    }

    private static void assertRefused(TensorSchema schema, String sql, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Condition.bind(Filter.parse(sql), schema))
                .withMessageContaining(message);
    }
}
