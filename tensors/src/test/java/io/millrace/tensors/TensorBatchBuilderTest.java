package io.millrace.tensors;

import static io.millrace.tensors.ScalarType.BINARY;
import static io.millrace.tensors.ScalarType.BOOL;
import static io.millrace.tensors.ScalarType.DATE;
import static io.millrace.tensors.ScalarType.FLOAT16;
import static io.millrace.tensors.ScalarType.FLOAT32;
import static io.millrace.tensors.ScalarType.FLOAT64;
import static io.millrace.tensors.ScalarType.INT16;
import static io.millrace.tensors.ScalarType.INT32;
import static io.millrace.tensors.ScalarType.INT64;
import static io.millrace.tensors.ScalarType.INT8;
import static io.millrace.tensors.ScalarType.NULL;
import static io.millrace.tensors.ScalarType.STRING;
import static io.millrace.tensors.ScalarType.UINT16;
import static io.millrace.tensors.ScalarType.UINT32;
import static io.millrace.tensors.ScalarType.UINT64;
import static io.millrace.tensors.ScalarType.UINT8;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TensorBatchBuilderTest {
    private static final StructType POINT = StructType.of(new TensorField("a", INT32), new TensorField("b", STRING));

    static Stream<Arguments> accepted() {
        List<List<Integer>> square = List.of(List.of(1, 2), List.of(3, 4));
        return Stream.of(
                same(NULL, null),
                same(BOOL, true),
                same(INT8, -128),
                same(INT16, -32_768),
                same(INT32, Integer.MIN_VALUE),
                same(INT64, Long.MIN_VALUE),
                same(UINT8, 255),
                same(UINT16, 65_535),
                same(UINT32, 4_294_967_295L),
                same(UINT64, new BigInteger("18446744073709551615")),
                same(FLOAT16, 65_504f),
                same(FLOAT32, Float.NaN),
                same(FLOAT64, -0.0),
                same(STRING, "Mühle"),
                same(BINARY, ByteBuffer.wrap(new byte[] {0, -1})),
                same(DATE, LocalDate.of(1969, 12, 31)),
                same(new DecimalType(5, 2), new BigDecimal("-999.99")),
                same(new DecimalType(76, 0), new BigDecimal("-" + "9".repeat(76))),
                same(new TimeType(TimeResolution.MILLIS), LocalTime.of(23, 59, 59, 999_000_000)),
                same(new TimeType(TimeResolution.NANOS), LocalTime.MAX),
                same(new TimestampType(TimeResolution.NANOS, null), LocalDateTime.of(1969, 1, 1, 0, 0, 0, 1)),
                same(new TimestampType(TimeResolution.MILLIS, "Asia/Tokyo"), Instant.ofEpochMilli(-1)),
                same(new ListType(new ListType(INT32)), asList(asList(1, null), null, List.of())),
                same(new MapType(STRING, INT32), List.of(Map.entry("k", 1), Map.entry("k", 2))),
                same(POINT, Map.of("a", 1, "b", "c")),
                same(TensorType.of(STRING, -1, -1), List.of(List.of("a"), List.of("b"))),
                arguments(INT32, 2.0, 2),
                arguments(FLOAT32, 0.1, 0.1f),
                arguments(new DecimalType(5, 2), 0.1, new BigDecimal("0.10")),
                arguments(new FixedBinaryType(2), new byte[] {1, 2}, ByteBuffer.wrap(new byte[] {1, 2})),
                arguments(new ListType(UINT8), new byte[] {-1}, List.of(255)),
                arguments(new ListType(INT64), new long[] {7}, List.of(7L)),
                arguments(new ListType(FLOAT64), new double[] {0.5}, List.of(0.5)),
                arguments(new MapType(STRING, INT32), Map.of("k", 1), List.of(Map.entry("k", 1))),
                arguments(POINT, List.of(1, "c"), Map.of("a", 1, "b", "c")),
                arguments(TensorType.of(INT32, 2, 2), new int[] {1, 2, 3, 4}, square),
                arguments(TensorType.of(INT32, 2, 2), new int[][] {{1, 2}, {3, 4}}, square),
                arguments(TensorType.of(INT32, -1, 2), new int[] {1, 2, 3, 4}, square));
    }

    @ParameterizedTest
    @MethodSource("accepted")
    void everyTypeGivesBackItsValuesAndNulls(ColumnType type, Object given, Object expected) {
        assertThat(Samples.values(Samples.column(type, given, null, given)))
                .isEqualTo(asList(expected, null, expected));
    }

    static Stream<Arguments> refused() {
        return Stream.of(
                arguments(NULL, 0),
                arguments(BOOL, 2),
                arguments(INT8, 128),
                arguments(UINT8, -1),
                arguments(UINT64, BigInteger.ONE.shiftLeft(64)),
                arguments(INT32, 1.5),
                arguments(INT64, Double.NaN),
                arguments(FLOAT32, "1"),
                arguments(STRING, 1),
                arguments(BINARY, "text"),
                arguments(DATE, LocalDate.MAX),
                arguments(new FixedBinaryType(2), new byte[3]),
                arguments(new DecimalType(3, 1), 100),
                arguments(new DecimalType(3, 1), 0.25),
                arguments(new TimeType(TimeResolution.SECONDS), LocalTime.ofNanoOfDay(1)),
                arguments(new TimestampType(TimeResolution.MICROS, null), Instant.EPOCH),
                arguments(new TimestampType(TimeResolution.NANOS, "UTC"), Instant.MAX),
                arguments(new ListType(INT32), 1),
                arguments(new MapType(STRING, INT32), Collections.singletonMap(null, 1)),
                arguments(POINT, Map.of("z", 1)),
                arguments(POINT, List.of(1)),
                arguments(TensorType.of(INT32, 2, 2), new int[3]),
                arguments(TensorType.of(INT32, 2, 2), new int[][] {{1, 2}, null}),
                arguments(TensorType.of(INT32, -1, 2), new int[3]),
                arguments(TensorType.of(INT32, -1, -1), new int[4]),
                arguments(TensorType.of(INT32, -1, -1), new int[][] {{1}, {2, 3}}));
    }

    @ParameterizedTest
    @MethodSource("refused")
    void aValueThatDoesNotFitIsRefusedWithItsColumnAndRow(ColumnType type, Object value) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Samples.batch(type, null, value))
                .withMessageStartingWith("Column 'x', row 1: ")
                .withMessageContaining("not fit " + type);
    }

    @Test
    void aRowOfTheWrongLengthIsRefused() {
        TensorBatchBuilder builder = TensorBatch.builder(TensorSchema.of().with("x", INT32));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.addRow(1, 2))
                .withMessage("A row of [x] needs 1 values, not 2");
    }

    @Test
    void aFailedRowLeavesNoTrace() {
        TensorSchema schema = TensorSchema.of()
                .with("id", INT32)
                .with("tensor", TensorType.of(INT32, 2))
                .with("points", new ListType(POINT));
        TensorBatchBuilder builder = TensorBatch.builder(schema).addRow(1, List.of(1, 2), List.of(List.of(1, "a")));

        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> builder.addRow(null, asList(9, null), asList(null, List.of(9, "stale"), List.of(9, 9))));
        assertThat(builder.rowCount()).isEqualTo(1);
        TensorBatch batch = builder.addRow(2, null, List.of(List.of(2, "b"))).build();

        assertThat(Samples.values(batch.column("id"))).containsExactly(1, 2);
        assertThat(Samples.values(batch.column("tensor").values())).containsExactly(1, 2, 0, 0);
        assertThat(Samples.values(batch.column("points").values()))
                .containsExactly(Map.of("a", 1, "b", "a"), Map.of("a", 2, "b", "b"));
    }

    @Test
    void aBuiltBatchIsUntouchedByLaterRowsAndByChangesToItsInput() {
        int[] input = {1, 2};
        TensorBatchBuilder builder = TensorBatch.builder(TensorSchema.of().with("x", new ListType(INT32)));
        TensorBatch first = builder.addRow(input).build();
        input[0] = 9;
        TensorBatch second = builder.addRow(input).build();

        assertThat(Samples.values(first.column("x"))).containsExactly(List.of(1, 2));
        assertThat(Samples.values(second.column("x"))).containsExactly(List.of(9, 2));
    }

    @Test
    void aLargeFloatBecomesExactlyTheIntegerThatItIs() {
        assertThat(Samples.column(INT32, 0x1p30f).get(0)).isEqualTo(1 << 30);
        assertThat(Samples.column(INT64, 0x1p60).get(0)).isEqualTo(1L << 60);
    }

    @Test
    void nestedByteArraysAreTheBitsOfAUint8Tensor() {
        Column image = Samples.column(TensorType.of(UINT8, 1, 2), (Object) new byte[][] {{-1, 1}});

        assertThat(image.get(0)).isEqualTo(List.of(List.of(255, 1)));
    }

    private static Arguments same(ColumnType type, Object value) {
        return arguments(type, value, value);
    }
}
