package io.millrace.tensors.internal.filter;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.Filter;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorBatchBuilder;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.layout.Batches;
import io.millrace.tensors.internal.layout.ColumnData;
import java.util.Arrays;

/** Short ways to make a column named x, and to filter it. */
final class Rows {
    private Rows() {}

    static TensorBatch of(ColumnType type, Object... values) {
        TensorBatchBuilder builder = TensorBatch.builder(TensorSchema.of(new TensorField("x", type)));
        for (Object value : values) {
            builder.addRow(new Object[] {value});
        }
        return builder.build();
    }

    static ColumnData data(ColumnType type, Object... values) {
        return Batches.column(of(type, values), 0);
    }

    static int[] kept(TensorBatch batch, String sql) {
        return kept(batch, Filter.parse(sql));
    }

    static int[] kept(TensorBatch batch, Filter filter) {
        int[] rows = new int[batch.rowCount()];
        return Arrays.copyOf(rows, Condition.bind(filter, batch.schema()).select(batch, rows));
    }
}
