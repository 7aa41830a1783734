package io.millrace.tensors;

import java.util.List;
import java.util.stream.IntStream;

/** Small batches for tests. */
public final class Samples {
    private Samples() {}

    /** A batch of the one column "x". */
    public static TensorBatch batch(ColumnType type, Object... values) {
        TensorBatchBuilder builder = TensorBatch.builder(TensorSchema.of().with("x", type));
        for (Object value : values) {
            builder.addRow(new Object[] {value});
        }
        return builder.build();
    }

    public static Column column(ColumnType type, Object... values) {
        return batch(type, values).column("x");
    }

    public static List<Object> values(Column column) {
        return IntStream.range(0, column.rowCount()).mapToObj(column::get).toList();
    }
}
