package io.millrace.arrow;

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

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.FixedBinaryType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.TimeResolution;
import io.millrace.tensors.TimeType;
import io.millrace.tensors.TimestampType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ToArrowTest extends ArrowFixture {
    static Stream<Arguments> samples() {
        BigDecimal wide = new BigDecimal("-" + "9".repeat(70) + ".25");
        LocalDateTime noon = LocalDateTime.of(1969, 7, 20, 12, 0, 0, 1);
        List<List<String>> words = List.of(List.of("a", "b"), asList("", null));
        return Stream.of(
                arguments(NULL, null, null),
                arguments(BOOL, true, true),
                arguments(INT8, -128, (byte) -128),
                arguments(INT16, -2, (short) -2),
                arguments(INT32, -3, -3),
                arguments(INT64, Long.MIN_VALUE, Long.MIN_VALUE),
                arguments(UINT8, 255, (byte) -1),
                arguments(UINT16, 65_535, (char) 65_535),
                arguments(UINT32, 4_294_967_295L, -1),
                arguments(UINT64, new BigInteger("18446744073709551615"), -1L),
                arguments(FLOAT16, 1.5, (short) 0x3E00),
                arguments(FLOAT32, 0.1f, 0.1f),
                arguments(FLOAT64, -0.0, -0.0),
                arguments(STRING, "Mühle", "Mühle"),
                arguments(BINARY, new byte[] {0, -1}, ByteBuffer.wrap(new byte[] {0, -1})),
                arguments(new FixedBinaryType(2), new byte[] {1, 2}, ByteBuffer.wrap(new byte[] {1, 2})),
                arguments(DATE, LocalDate.of(1969, 12, 31), -1),
                arguments(new DecimalType(5, 2), -1.25, new BigDecimal("-1.25")),
                arguments(new DecimalType(76, 2), wide, wide),
                arguments(new TimeType(TimeResolution.SECONDS), LocalTime.of(1, 0), 3600),
                arguments(new TimeType(TimeResolution.NANOS), LocalTime.of(0, 0, 1), 1_000_000_000L),
                arguments(new TimestampType(TimeResolution.NANOS, null), noon, noon),
                arguments(new TimestampType(TimeResolution.MILLIS, "UTC"), Instant.ofEpochSecond(2), 2000L),
                arguments(new ListType(BOOL), asList(true, null, false), asList(true, null, false)),
                arguments(new ListType(NULL), asList(null, null), asList(null, null)),
                arguments(new MapType(STRING, INT32), Map.of("k", 1), List.of(Map.of("key", "k", "value", 1))),
                arguments(
                        StructType.of(new TensorField("a", INT32), new TensorField("A", STRING)),
                        List.of(1, "b"),
                        Map.of("a", 1, "A", "b")),
                arguments(StructType.of(), List.of(), Map.of()),
                arguments(TensorType.of(INT32, 2, 2), new int[][] {{1, 2}, {3, 4}}, List.of(1, 2, 3, 4)),
                arguments(TensorType.of(INT32, 0), new int[0], List.of()),
                arguments(
                        TensorType.of(INT32, -1, 2),
                        new int[] {1, 2},
                        Map.of("data", List.of(1, 2), "shape", List.of(1, 2))),
                arguments(TensorType.of(STRING, 2, 2), words, words),
                arguments(TensorType.of(STRING, -1, -1), words, words),
                arguments(TensorType.of(STRING, 2, -1), new String[2][0], List.of(List.of(), List.of())));
    }

    @ParameterizedTest
    @MethodSource("samples")
    void arrowReadsTheValuesAndNullsOfASlice(ColumnType type, Object given, Object expected) {
        TensorBatch slice =
                batch(type, given, null, null, given, null, given, null).slice(3, 3);

        try (VectorSchemaRoot root = ArrowBridge.toArrow(slice, allocator)) {
            assertThat(values(root.getVector("x"))).isEqualTo(asList(expected, null, expected));
        }
    }

    @Test
    void binariesOfNoWidthAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ArrowBridge.toArrow(batch(new FixedBinaryType(0)), allocator))
                .withMessageContaining("Column 'x': arrow-vector cannot hold binary(0)");
    }

    @Test
    void aBatchWithoutColumnsKeepsItsRowCountAndLosesItsEpoch() {
        try (VectorSchemaRoot root =
                ArrowBridge.toArrow(batch(INT32, 1, 2, 3).select().withEpoch(4), allocator)) {
            assertThat(root.getRowCount()).isEqualTo(3);
            assertThat(ArrowBridge.fromArrow(root).rowCount()).isEqualTo(3);
            assertThat(ArrowBridge.fromArrow(root).epoch()).isZero();
        }
    }

    @Test
    void aRootOfAnotherShapeIsRefusedAndLeftAsItIs() {
        try (VectorSchemaRoot root = ArrowBridge.toArrow(batch(TensorType.of(INT32, 1, 2), List.of(1, 2)), allocator)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> ArrowBridge.copyInto(batch(TensorType.of(INT32, 2, 1)), root))
                    .withMessageContainingAll("Column 'x'", "[2,1]", "[1,2]");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> ArrowBridge.copyInto(batch(INT32).select(), root))
                    .withMessageContaining("0 columns and the root has 1");
            assertThat(values(root.getVector("x"))).containsExactly(List.of(1, 2));
        }
    }

    @Test
    void runningOutOfMemoryAtAnyBufferLeaksNothing() {
        TensorSchema schema = TensorSchema.of()
                .with("id", INT64)
                .with("tags", new MapType(STRING, new ListType(STRING)))
                .with("boxes", TensorType.of(FLOAT32, -1, 2));
        TensorBatch batch = TensorBatch.builder(schema)
                .addRow(1, Map.of("k", List.of("v")), new float[8])
                .build();
        int failures = 0;
        for (int limit = 0; limit < 400; limit++) {
            try (BufferAllocator small = allocator.newChildAllocator("small", 0, limit)) {
                try (VectorSchemaRoot root = ArrowBridge.toArrow(batch, small)) {
                    assertThat(root.getVector("id").getObject(0)).isEqualTo(1L);
                } catch (OutOfMemoryException e) {
                    failures++;
                }
                assertThat(small.getAllocatedMemory()).isZero();
            }
        }
        assertThat(failures).isBetween(50, 399);
    }
}
