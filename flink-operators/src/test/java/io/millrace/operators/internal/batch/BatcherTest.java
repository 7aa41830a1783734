package io.millrace.operators.internal.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.fixtures.Ids;
import io.millrace.tensors.LastBatch;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class BatcherTest {
    private final List<Long> dropped = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 4, 5, 10})
    void batchesHaveTheExactSizeAndKeepTheOrderHoweverTheInputIsCut(int inputRows) {
        TensorBatch[] input = IntStream.iterate(0, from -> from < 10, from -> from + inputRows)
                .mapToObj(from -> Ids.batch(from, Math.min(10, from + inputRows), 0))
                .toArray(TensorBatch[]::new);
        assertThat(batch(LastBatch.KEEP, input))
                .containsExactly(Ids.batch(0, 4, 0), Ids.batch(4, 8, 0), Ids.batch(8, 10, 0));
    }

    @Test
    void aBatchThatWouldFillTheHeapIsRefusedBeforeItIsJoined() {
        TensorBatch row = TensorBatch.builder(TensorSchema.of().with("b", ScalarType.BINARY))
                .addRow((Object) new byte[8 << 20])
                .build();
        Batcher batcher = new Batcher(100_000, LastBatch.KEEP, () -> 0, dropped::add);
        assertThatThrownBy(() -> Collections.nCopies(99_999, row).forEach(part -> batcher.add(part, batch -> {})))
                .hasMessageContaining("Lower batch-size");
    }

    @Test
    void keepEndsEachEpochWithItsOwnShortBatch() {
        assertThat(batch(LastBatch.KEEP, Ids.batch(0, 6, 0), Ids.batch(0, 5, 1)))
                .containsExactly(Ids.batch(0, 4, 0), Ids.batch(4, 6, 0), Ids.batch(0, 4, 1), Ids.batch(4, 5, 1));
        assertThat(dropped).isEmpty();
    }

    @Test
    void dropLeavesOutEachEpochsRemainderAndReportsIt() {
        assertThat(batch(LastBatch.DROP, Ids.batch(0, 6, 0), Ids.batch(0, 5, 1)))
                .containsExactly(Ids.batch(0, 4, 0), Ids.batch(0, 4, 1));
        assertThat(dropped).containsExactly(2L, 1L);
    }

    @Test
    void padFillsTheLastBatchAndMarksTheAddedRows() {
        List<TensorBatch> output = batch(LastBatch.PAD, Ids.batch(0, 6, 3));
        assertThat(Ids.sorted(output, 3)).containsExactly(0L, 1L, 2L, 3L, 4L, 4L, 5L, 5L);
        List<Long> real = new ArrayList<>();
        output.forEach(batch -> batch.forEach(row -> real.add(row.getBoolean("_padding") ? null : row.getLong("id"))));
        assertThat(real).containsExactly(0L, 1L, 2L, 3L, 4L, 5L, null, null);
    }

    @ParameterizedTest
    @EnumSource(LastBatch.class)
    void anEpochThatDividesEvenlyHasNoExtraBatch(LastBatch lastBatch) {
        assertThat(batch(lastBatch, Ids.batch(0, 8, 0), Ids.batch(0, 0, 1)))
                .extracting(TensorBatch::rowCount)
                .containsExactly(4, 4);
        assertThat(dropped).isEmpty();
    }

    @Test
    void overlappingEpochsFillTheirBatchesSideBySide() {
        assertThat(batch(
                        LastBatch.KEEP,
                        Ids.batch(0, 3, 0),
                        Ids.batch(0, 3, 1).withEpoch(1, 0),
                        Ids.batch(3, 5, 0),
                        Ids.batch(3, 4, 1)))
                .containsExactly(Ids.batch(0, 4, 0), Ids.batch(4, 5, 0), Ids.batch(0, 4, 1));
    }

    @Test
    void lateRowsOfAFinishedEpochGetABatchOfTheirOwn() {
        assertThat(batch(
                        LastBatch.KEEP, Ids.batch(0, 2, 0), Ids.batch(0, 2, 1), Ids.batch(2, 3, 0), Ids.batch(2, 4, 1)))
                .containsExactly(Ids.batch(0, 2, 0), Ids.batch(2, 3, 0), Ids.batch(0, 4, 1));
    }

    private List<TensorBatch> batch(LastBatch lastBatch, TensorBatch... input) {
        Batcher batcher = new Batcher(4, lastBatch, () -> 0, dropped::add);
        List<TensorBatch> output = new ArrayList<>();
        Stream.of(input).forEach(batch -> batcher.add(batch, output::add));
        batcher.flush(output::add);
        return output;
    }
}
