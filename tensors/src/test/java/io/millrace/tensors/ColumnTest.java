package io.millrace.tensors;

import static io.millrace.tensors.ScalarType.BOOL;
import static io.millrace.tensors.ScalarType.DATE;
import static io.millrace.tensors.ScalarType.FLOAT32;
import static io.millrace.tensors.ScalarType.INT32;
import static io.millrace.tensors.ScalarType.INT64;
import static io.millrace.tensors.ScalarType.INT8;
import static io.millrace.tensors.ScalarType.STRING;
import static io.millrace.tensors.ScalarType.UINT32;
import static io.millrace.tensors.ScalarType.UINT64;
import static io.millrace.tensors.ScalarType.UINT8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.tensors.internal.layout.Batches;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ColumnTest {
    @Test
    void eachRowOfAnOpenTensorHasItsOwnShape() {
        Column boxes = TensorBatch.builder(
                        TensorSchema.of().with("b", TensorType.of(ScalarType.INT32, TensorType.OPEN, 2)))
                .addRow((Object) new int[3][2])
                .addRow((Object) null)
                .build()
                .column("b");

        assertThat(boxes.getShape(0)).containsExactly(3, 2);
        assertThat(boxes.getShape(1)).isNull();
        assertThatThrownBy(() -> boxes.values().getShape(0)).hasMessageContaining("not a tensor");
    }

    @Test
    void primitiveGettersWidenAndRound() {
        assertThat(Samples.column(UINT8, 200).getInt(0)).isEqualTo(200);
        assertThat(Samples.column(UINT32, 4_000_000_000L).getLong(0)).isEqualTo(4_000_000_000L);
        assertThat(Samples.column(DATE, LocalDate.of(1970, 1, 3)).getInt(0)).isEqualTo(2);
        assertThat(Samples.column(UINT64, BigInteger.ONE.shiftLeft(63)).getDouble(0))
                .isEqualTo(0x1p63);
        assertThat(Samples.column(new DecimalType(4, 2), 1.25).getFloat(0)).isEqualTo(1.25f);
        assertThat(Samples.column(BOOL, true).getDouble(0)).isEqualTo(1.0);
    }

    @Test
    void aGetterThatDoesNotSuitTheValueNamesTheColumnAndRow() {
        assertRefused(() -> Samples.column(FLOAT32, 1).getLong(0), "it is float32, not an integer");
        assertRefused(() -> Samples.column(STRING, "1").getDouble(0), "it is string, not a number");
        assertRefused(() -> Samples.column(INT8, 1).getBoolean(0), "it is int8, not bool");
        assertRefused(() -> Samples.column(INT8, 1).getString(0), "it is int8, not string");
        assertRefused(() -> Samples.column(INT8, 1).getBytes(0), "it is int8, not binary or string");
        assertRefused(() -> Samples.column(INT64, 1L << 31).getInt(0), "2147483648 does not fit an int");
        assertRefused(
                () -> Samples.column(UINT64, BigInteger.ONE.shiftLeft(63)).getLong(0),
                "9223372036854775808 does not fit a long");
        assertRefused(() -> Samples.column(INT32, (Object) null).getInt(0), "the value is null");
        assertRefused(
                () -> Samples.column(new TimeType(TimeResolution.SECONDS), 86_400)
                        .get(0),
                "86400 s is not a time of day");
    }

    @Test
    void invalidUtf8IsRefusedAsAStringButARealReplacementCharacterIsNot() {
        ColumnData[] data = {new BytesData(new int[] {0, 1}, new byte[] {-1}, null, 0, 1)};
        Column broken =
                Batches.of(TensorSchema.of().with("x", STRING), data, 1, 0).column("x");

        assertRefused(() -> broken.getString(0), "the value is not valid UTF-8");
        assertThat(broken.getBytes(0)).isEqualTo(ByteBuffer.wrap(new byte[] {-1}));
        assertThat(Samples.column(STRING, "\uFFFD").getString(0)).isEqualTo("\uFFFD");
    }

    @Test
    void aSliceDoesNotReachTheRowsAroundIt() {
        Column slice = Samples.column(STRING, null, "b", null, "d").slice(1, 2);

        assertThat(slice.getString(0)).isEqualTo("b");
        assertThat(slice.getString(1)).isNull();
        assertThat(slice.nullCount()).isEqualTo(1);
        assertThatThrownBy(() -> slice.get(2)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> slice.getString(-1)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> slice.slice(1, 2)).isInstanceOf(IndexOutOfBoundsException.class);
    }

    @Test
    void rowsOfTwoNoAndThreeBoxesAreRaggedWithOffsetsInValues() {
        TensorBatch batch = Samples.batch(
                TensorType.of(INT32, -1, 5),
                IntStream.range(0, 10).toArray(),
                new int[0],
                IntStream.range(10, 25).toArray());
        Column boxes = batch.column("x");

        assertThat(boxes.offsets()).containsExactly(0, 10, 10, 25);
        assertThat(boxes.values().tensor().shape()).containsExactly(25);
        assertThat(batch)
                .map(record -> record.tensor("x").shape())
                .containsExactly(new int[] {2, 5}, new int[] {0, 5}, new int[] {3, 5});
        assertThat(batch.record(2).tensor("x").getDouble(1, 4)).isEqualTo(19);
        assertThat(boxes.slice(1, 2).offsets()).containsExactly(0, 0, 15);
        assertThat(boxes.slice(1, 2).values().getInt(0)).isEqualTo(10);
        assertThatIllegalArgumentException()
                .isThrownBy(boxes::tensor)
                .withMessageContaining("Column 'x': it is ragged, with shapes [2, 5] and [0, 5]");
    }

    @Test
    void aMapsValuesAreStructsOfKeyAndValue() {
        Column maps = Samples.column(new MapType(STRING, INT32), Map.of("a", 1), null, Map.of("b", 2));

        assertThat(maps.offsets()).containsExactly(0, 1, 1, 2);
        assertThat(Samples.values(maps.values().field("key"))).containsExactly("a", "b");
    }

    @Test
    void aFieldIsNullWhereItsStructIs() {
        Column field = Samples.column(StructType.of(new TensorField("a", INT32)), List.of(1), null)
                .field("a");

        assertThat(field.name()).isEqualTo("x.a");
        assertThat(Samples.values(field)).containsExactly(1, null);
    }

    @Test
    void aSingleValueHasNeitherFieldsNorElements() {
        Column column = Samples.column(INT32, 1);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> column.field("a"))
                .withMessage("Column 'x' is int32, not a struct");
        assertThatIllegalArgumentException()
                .isThrownBy(column::offsets)
                .withMessage("Column 'x' is int32, which has no elements");
    }

    @Test
    void aTimestampBeyondJavasCalendarNamesTheColumnAndRow() {
        Column column = Samples.column(new TimestampType(TimeResolution.SECONDS, null), Long.MAX_VALUE);

        assertRefused(() -> column.get(0), "9223372036854775807 s is beyond");
    }

    private static void assertRefused(Runnable getter, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(getter::run)
                .withMessageStartingWith("Column 'x', row 0: " + cause);
    }
}
