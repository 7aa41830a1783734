package io.millrace.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.serializers.fixtures.Ids;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorBatchBuilder;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.TensorType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;

/** The rows of every stored dataset. Each value follows from its row's id, and that rule may never change. */
final class DatasetRows {
    static final int ROWS = 600;
    static final TensorSchema SCHEMA = TensorSchema.of()
            .with("id", ScalarType.INT64)
            .with("x", TensorType.of(ScalarType.FLOAT32, 2, 2))
            .with("tokens", new ListType(ScalarType.INT32))
            .with("name", ScalarType.STRING)
            .with("price", new DecimalType(9, 2))
            .with("picture", TensorType.of(ScalarType.UINT8, 2, 2, 3))
            .with("day", ScalarType.DATE);

    private DatasetRows() {}

    static TensorBatch of(List<Long> ids) {
        TensorBatchBuilder rows = TensorBatch.builder(SCHEMA);
        for (long id : ids) {
            rows.addRow(
                    id,
                    new float[] {id, -id, id / 4f, 1},
                    IntStream.range(0, (int) (id % 5)).map(i -> (int) id + i).toArray(),
                    id % 7 == 0 ? null : "née " + id,
                    BigDecimal.valueOf(id, 2),
                    IntStream.range(0, 12).map(i -> (int) (id + 20 * i) % 256).toArray(),
                    LocalDate.of(2026, 1, 1).plusDays(id / 200));
        }
        return rows.build();
    }

    static void assertWhole(List<TensorBatch> batches) {
        assertThat(batches)
                .isNotEmpty()
                .allSatisfy(batch ->
                        assertThat(batch.withEpoch(0).withoutStep()).containsExactlyElementsOf(of(Ids.of(batch))));
    }
}
