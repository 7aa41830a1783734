package io.millrace.tensors;

import static io.millrace.tensors.ScalarType.BINARY;
import static io.millrace.tensors.ScalarType.FLOAT32;
import static io.millrace.tensors.ScalarType.FLOAT64;
import static io.millrace.tensors.ScalarType.INT32;
import static io.millrace.tensors.ScalarType.STRING;
import static io.millrace.tensors.ScalarType.UINT32;
import static io.millrace.tensors.ScalarType.UINT8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TensorBatchTest {
    private static final int MEBI = 1 << 20;

    @Test
    void rowsOutsideTheBatchAreRefused() {
        TensorBatch slice = Samples.batch(INT32, 1, 2, 3).slice(0, 2);

        assertThatThrownBy(() -> slice.take(2)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> slice.slice(1, 2)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> slice.record(2)).isInstanceOf(IndexOutOfBoundsException.class);
    }

    @Test
    void onlyBatchesOfOneSchemaAndEpochAreJoined() {
        TensorBatch batch = Samples.batch(INT32, 1);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> TensorBatch.concat(List.of()))
                .withMessageContaining("no batches");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TensorBatch.concat(List.of(batch, batch.withEpoch(1))))
                .withMessageContaining("epochs 0 and 1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TensorBatch.concat(List.of(batch, Samples.batch(UINT32, 1))))
                .withMessageContaining("different schemas");
    }

    @Test
    void derivedBatchesKeepTheirEpochs() {
        TensorBatch batch = Samples.batch(INT32, 1, 2).withEpoch(5, 4);

        assertThat(List.of(batch.slice(1, 1), batch.take(1), batch.select(), TensorBatch.concat(List.of(batch, batch))))
                .map(derived -> List.of(derived.epoch(), derived.openEpoch()))
                .containsOnly(List.of(5, 4));
    }

    @Test
    void aSliceCountsOnlyItsOwnBytes() {
        assertThat(Samples.batch(STRING, "a long first row", "abc").slice(1, 1).sizeInBytes())
                .isEqualTo(4 + 3);
    }

    static Stream<Arguments> rowsOfOneMebibyte() {
        return Stream.of(
                arguments(BINARY, new byte[MEBI]),
                arguments(new FixedBinaryType(MEBI), new byte[MEBI]),
                arguments(new ListType(FLOAT32), new float[MEBI / 4]),
                arguments(TensorType.of(UINT8, MEBI), new byte[MEBI]),
                arguments(TensorType.of(FLOAT64, -1, 2), new double[MEBI / 8]));
    }

    /** The heap of the tests is smaller than the result, so the refusal has to come before the allocation. */
    @ParameterizedTest(name = "{0}")
    @MethodSource("rowsOfOneMebibyte")
    void aColumnBeyondTwoGibibytesIsRefusedBeforeItIsAllocated(ColumnType type, Object row) {
        TensorBatch batch = Samples.batch(type, new Object[] {row});

        for (int copies : new int[] {2048, 4097}) {
            assertTooLarge(() -> batch.take(new int[copies]));
            assertTooLarge(() -> TensorBatch.concat(Collections.nCopies(copies, batch)));
        }
    }

    @Test
    void tooManyShortStringsAreRefusedBeforeTheirOffsetsAreAllocated() {
        TensorBatch batch = Samples.batch(new ListType(STRING), Collections.nCopies(MEBI / 4, "word"));

        assertTooLarge(() -> batch.take(new int[2048]));
    }

    private static void assertTooLarge(Runnable gather) {
        assertThatIllegalArgumentException()
                .isThrownBy(gather::run)
                .withMessageStartingWith("Column 'x': ")
                .withMessageEndingWith("the limit is 2 GiB. Lower the batch size.");
    }
}
