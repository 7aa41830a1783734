package io.millrace.tensors.internal.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.FixedBinaryType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.TimeResolution;
import io.millrace.tensors.TimestampType;
import io.millrace.tensors.internal.layout.BadRowException;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.values.ColumnBuilder;
import io.millrace.tensors.internal.values.JavaValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConversionTest {
    private static final ColumnType MILLIS = new TimestampType(TimeResolution.MILLIS, null);
    private static final ColumnType NANOS = new TimestampType(TimeResolution.NANOS, null);

    /** The values of each number type that are hardest to keep. */
    private static final Map<ColumnType, List<Number>> EXTREMES = Map.ofEntries(
            Map.entry(ScalarType.INT8, List.of(-128, 127)),
            Map.entry(ScalarType.UINT8, List.of(0, 255)),
            Map.entry(ScalarType.INT16, List.of(-32768, 32767)),
            Map.entry(ScalarType.UINT16, List.of(65535)),
            Map.entry(ScalarType.INT32, List.of(Integer.MIN_VALUE, Integer.MAX_VALUE)),
            Map.entry(ScalarType.UINT32, List.of(4294967295L)),
            Map.entry(ScalarType.INT64, List.of(Long.MIN_VALUE, Long.MAX_VALUE)),
            Map.entry(ScalarType.UINT64, List.of(new BigInteger("18446744073709551615"))),
            Map.entry(ScalarType.FLOAT16, List.of(65504, 0x1p-24)),
            Map.entry(ScalarType.FLOAT32, List.of(Float.MAX_VALUE, Float.MIN_VALUE)),
            Map.entry(ScalarType.FLOAT64, List.of(-Double.MAX_VALUE, 0.1)),
            Map.entry(new DecimalType(4, 3), List.of(new BigDecimal("-9.999"))),
            Map.entry(new DecimalType(38, 0), List.of(new BigDecimal("9".repeat(38)))));

    @Test
    void whereTwoNumberTypesHaveACommonOneItKeepsEveryValue() {
        int pairs = 0;
        for (ColumnType a : EXTREMES.keySet()) {
            for (ColumnType b : EXTREMES.keySet()) {
                ColumnType common = Widening.common(a, b, false);
                assertThat(Widening.common(b, a, false)).isEqualTo(common);
                if (common != null) {
                    pairs++;
                    assertThat(convert(a, common, Set.of(), EXTREMES.get(a).toArray()))
                            .as("%s to %s", a, common)
                            .map(ConversionTest::exact)
                            .isEqualTo(EXTREMES.get(a).stream()
                                    .map(ConversionTest::exact)
                                    .toList());
                }
            }
        }
        // All but floats with 64-bit integers or decimals, and uint64 with signed integers.
        assertThat(pairs).isEqualTo(13 * 13 - 2 * (3 * 4 + 4));
    }

    @Test
    void theCommonTypeIsTheNarrowest() {
        assertThat(Widening.common(ScalarType.UINT8, ScalarType.INT8, false)).isEqualTo(ScalarType.INT16);
        assertThat(Widening.common(ScalarType.INT32, ScalarType.FLOAT32, false)).isEqualTo(ScalarType.FLOAT64);
        assertThat(Widening.common(new DecimalType(4, 3), ScalarType.INT8, false))
                .isEqualTo(new DecimalType(6, 3));
        assertThat(Widening.common(tensor(2, 3), tensor(4, 3), false)).isEqualTo(tensor(-1, 3));
        assertThat(Widening.common(tensor(2), new ListType(ScalarType.INT64), false))
                .isEqualTo(new ListType(ScalarType.INT64));
        assertThat(Widening.common(tensor(6), tensor(2, 3), false)).isNull();
        assertThat(Widening.common(MILLIS, new TimestampType(TimeResolution.MILLIS, "UTC"), false))
                .isNull();
    }

    @Test
    void timesKeepTheirMomentOrAreRefused() {
        LocalDateTime time = LocalDateTime.parse("1969-12-31T23:59:59.999");

        assertThat(convert(MILLIS, NANOS, Set.of(), time, null)).containsExactly(time, null);
        assertThat(convert(ScalarType.DATE, MILLIS, Set.of(), time.toLocalDate()))
                .containsExactly(time.toLocalDate().atStartOfDay());
        assertThatThrownBy(() -> convert(MILLIS, NANOS, Set.of(), time.withYear(9999)))
                .hasMessageContaining("holds 9999-12-31");
        assertThatThrownBy(() -> convert(NANOS, MILLIS, Set.of(Allowance.NARROWING), time.plusNanos(1)))
                .isInstanceOf(BadRowException.class);
    }

    @Test
    void narrowingNeedsLeaveAndNamesTheRowThatDoesNotFit() {
        ColumnType from = new ListType(ScalarType.INT16);
        ColumnType to = new ListType(ScalarType.UINT8);

        assertThat(Conversion.between(from, to, Set.of())).isNull();
        assertThat(convert(from, to, Set.of(Allowance.NARROWING), List.of(0, 255), null))
                .hasToString("[[0, 255], null]");
        assertThatThrownBy(() -> convert(from, to, Set.of(Allowance.NARROWING), List.of(1, 2), List.of(), List.of(256)))
                .isInstanceOfSatisfying(
                        BadRowException.class, e -> assertThat(e.row()).isEqualTo(2))
                .hasMessage("holds 256, which does not fit uint8");
        assertThatThrownBy(() -> convert(
                        ScalarType.UINT64, ScalarType.INT64, Set.of(Allowance.NARROWING), BigInteger.ONE.shiftLeft(63)))
                .isInstanceOf(BadRowException.class);
    }

    @Test
    void tensorsKeepTheirShapesUnlessAReshapingIsAllowed() {
        List<List<Integer>> row = List.of(List.of(1, 2, 3), List.of(4, 5, 6));

        assertThat(convert(tensor(2, 3), TensorType.of(ScalarType.INT64, -1, 3), Set.of(), null, row))
                .hasToString("[null, " + row + "]");
        assertThat(convert(tensor(-1, -1), tensor(2, 3), Set.of(), null, row)).containsExactly(null, row);
        assertThat(convert(tensor(2), new ListType(ScalarType.INT32), Set.of(), null, List.of(1, 2)))
                .hasToString("[null, [1, 2]]");
        assertThat(Conversion.between(tensor(2, 3), tensor(3, 2), Set.of())).isNull();
        assertThat(convert(tensor(2, 3), tensor(3, 2), Set.of(Allowance.RESHAPING), row))
                .hasToString("[[[1, 2], [3, 4], [5, 6]]]");
        assertThat(convert(new ListType(tensor(3)), tensor(-1, 3), Set.of(), row, null))
                .containsExactly(row, null);
        assertThatThrownBy(() -> convert(tensor(-1, -1), tensor(3, 2), Set.of(Allowance.RESHAPING), row))
                .hasMessageContaining("has the shape 2x3");
    }

    @Test
    void aStructLosesNoFieldUnlessThatIsAllowed() {
        TensorField a = new TensorField("a", ScalarType.INT32);
        StructType from = StructType.of(new TensorField("b", ScalarType.BOOL), a);

        assertThat(Conversion.between(from, StructType.of(a), Set.of())).isNull();
        assertThat(convert(from, StructType.of(a), Set.of(Allowance.FEWER_FIELDS), Map.of("a", 1, "b", true), null))
                .hasToString("[{a=1}, null]");
    }

    @Test
    void fixedBinariesBecomeVariableOnes() {
        assertThat(convert(new FixedBinaryType(1), ScalarType.BINARY, Set.of(), null, new byte[] {7}))
                .containsExactly(null, ByteBuffer.wrap(new byte[] {7}));
    }

    private static TensorType tensor(int... shape) {
        return TensorType.of(ScalarType.INT32, shape);
    }

    private static BigDecimal exact(Object number) {
        boolean binary = number instanceof Float || number instanceof Double;
        return (binary ? new BigDecimal(((Number) number).doubleValue()) : new BigDecimal(number.toString()))
                .stripTrailingZeros();
    }

    /** Converts a slice, which is the harder case. */
    private static List<Object> convert(ColumnType from, ColumnType to, Set<Allowance> allowed, Object... rows) {
        ColumnBuilder builder = new ColumnBuilder(from);
        builder.add(rows[rows.length - 1]);
        Stream.of(rows).forEach(builder::add);
        ColumnData result =
                Conversion.between(from, to, allowed).apply(builder.build().slice(1, rows.length));
        return IntStream.range(0, result.length())
                .mapToObj(row -> JavaValues.get(to, result, row))
                .toList();
    }
}
