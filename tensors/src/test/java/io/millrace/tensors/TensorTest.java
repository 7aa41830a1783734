package io.millrace.tensors;

import static io.millrace.tensors.ScalarType.BOOL;
import static io.millrace.tensors.ScalarType.DATE;
import static io.millrace.tensors.ScalarType.FLOAT16;
import static io.millrace.tensors.ScalarType.FLOAT32;
import static io.millrace.tensors.ScalarType.FLOAT64;
import static io.millrace.tensors.ScalarType.INT16;
import static io.millrace.tensors.ScalarType.INT32;
import static io.millrace.tensors.ScalarType.INT64;
import static io.millrace.tensors.ScalarType.STRING;
import static io.millrace.tensors.ScalarType.UINT32;
import static io.millrace.tensors.ScalarType.UINT8;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.tensors.internal.layout.Batches;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.Layouts;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TensorTest {
    @Test
    void aColumnIsRowMajorWithTheRowFirst() {
        Tensor tensor = Samples.batch(TensorType.of(INT32, 2, 3), new int[6], new int[] {1, 2, 3, 4, 5, 6})
                .tensor("x");

        assertThat(tensor.shape()).containsExactly(2, 2, 3);
        assertThat(tensor.getDouble(1, 1, 0)).isEqualTo(4);
        assertThat(tensor.get(1).get(1).toFloatArray()).containsExactly(4, 5, 6);
        assertThatThrownBy(() -> tensor.getDouble(0, 0, 3)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> tensor.get(2)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> tensor.getDouble(0))
                .withMessageContaining("needs 3 indexes, not 1");
    }

    @Test
    void eachTypeHasItsLittleEndianBuffer() {
        assertThat(Samples.column(FLOAT64, 0.5).tensor().doubles().get()).isEqualTo(0.5);
        assertThat(Samples.column(FLOAT16, 1).tensor().shorts().get()).isEqualTo((short) 0x3C00);
        assertThat(Samples.column(UINT32, 4_294_967_295L).tensor().ints().get()).isEqualTo(-1);
        assertThat(Samples.column(INT64, 7).tensor().longs().get()).isEqualTo(7);
        assertThat(Samples.column(INT16, 0x0102).tensor().bytes()).isEqualTo(ByteBuffer.wrap(new byte[] {2, 1}));
        assertThat(Samples.column(BOOL, true, false).tensor().bytes()).isEqualTo(ByteBuffer.wrap(new byte[] {1, 0}));
    }

    @Test
    void aViewOfAnotherTypeIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(Samples.column(INT32, 1).tensor()::floats)
                .withMessage("Column 'x' holds int32, which cannot be viewed as floats");
        assertThatIllegalArgumentException()
                .isThrownBy(Samples.column(FLOAT32, 1).tensor()::ints)
                .withMessageContaining("as ints");
        assertThatIllegalArgumentException()
                .isThrownBy(Samples.column(DATE, 1).tensor()::toFloatArray)
                .withMessageContaining("as numbers");
        assertThatIllegalArgumentException()
                .isThrownBy(Samples.column(STRING, "a")::tensor)
                .withMessageContaining("Column 'x': it is string");
    }

    @Test
    void viewsShareTheBatchsMemory() {
        TensorBatch batch = Samples.batch(new ListType(FLOAT32), new float[2], new float[2]);
        List<FloatBuffer> views = List.of(
                batch.tensor("x").get(1).floats(),
                batch.select("x").slice(1, 1).withEpoch(2).tensor("x").floats(),
                batch.record(1).tensor("x").floats(),
                batch.record(1).tensor("x", 9).floats());

        byte[] memory = ((FixedData) Layouts.elements(Batches.column(batch, 0))).values();
        Bytes.putInt(memory, 8, Float.floatToIntBits(5));

        assertThat(views).containsOnly(FloatBuffer.wrap(new float[] {5, 0}));
    }

    @Test
    void nothingThatIsHandedOutCanChangeTheBatch() {
        Tensor tensor = Samples.column(FLOAT32, 1).tensor();
        ByteBuffer text = Samples.column(STRING, "a").getBytes(0);
        tensor.shape()[0] = 9;
        tensor.toFloatArray()[0] = 9;
        tensor.floats().get();

        assertThatThrownBy(() -> tensor.floats().put(9)).isInstanceOf(ReadOnlyBufferException.class);
        assertThatThrownBy(() -> tensor.bytes().array()).isInstanceOf(ReadOnlyBufferException.class);
        assertThatThrownBy(() -> text.put((byte) 9)).isInstanceOf(ReadOnlyBufferException.class);
        assertThat(tensor.shape()).containsExactly(1);
        assertThat(tensor.floats().get()).isEqualTo(1);
    }

    @Test
    void aNullIsRefusedOnlyInTheRowsThatAreViewed() {
        Column column = Samples.column(new ListType(INT32), asList(1, null), List.of(3, 4));

        assertThatIllegalArgumentException()
                .isThrownBy(column::tensor)
                .withMessageContaining("Column 'x': it holds a null; give a fill value");
        assertThat(column.slice(1, 1).tensor().toFloatArray()).containsExactly(3, 4);
    }

    static Stream<ColumnType> pairsOfPairs() {
        return Stream.of(
                TensorType.of(INT32, 2, 2),
                TensorType.of(INT32, -1, 2),
                new ListType(new ListType(INT32)),
                new ListType(TensorType.of(INT32, 2)));
    }

    @ParameterizedTest
    @MethodSource("pairsOfPairs")
    void aFillValueStandsInForNullRowsAndElements(ColumnType type) {
        Object row = List.of(asList(1, null), List.of(3, 4));
        Tensor tensor =
                Samples.batch(type, new int[2][2], null, row).slice(1, 2).tensor("x", -1);

        assertThat(tensor.shape()).containsExactly(2, 2, 2);
        assertThat(tensor.toFloatArray()).containsExactly(-1, -1, -1, -1, 1, -1, 3, 4);
    }

    @Test
    void aFillValueStandsInForANullInnerList() {
        Column column = Samples.column(new ListType(new ListType(INT32)), asList(null, List.of(1, 2)));

        assertThat(column.tensor(7).toFloatArray()).containsExactly(7, 7, 1, 2);
    }

    @Test
    void aFillValueMustFitTheType() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Samples.column(UINT8, 1, null).tensor(-1))
                .withMessage("Column 'x': the Integer -1 does not fit uint8");
    }

    @Test
    void anEmptyBatchKeepsItsDeclaredDimensions() {
        assertThat(Samples.column(TensorType.of(FLOAT32, 2, 3)).tensor().shape())
                .containsExactly(0, 2, 3);
        assertThat(Samples.column(TensorType.of(FLOAT32, -1, 3)).tensor().shape())
                .containsExactly(0, 0, 3);
    }
}
