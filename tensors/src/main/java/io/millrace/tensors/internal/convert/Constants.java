package io.millrace.tensors.internal.convert;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.internal.gather.Gather;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.values.ColumnBuilder;
import org.jspecify.annotations.Nullable;

/** Columns whose rows are all the same. */
public final class Constants {
    private Constants() {}

    /** One row that holds a Java value. */
    public static ColumnData of(ColumnType type, @Nullable Object value) {
        ColumnBuilder builder = new ColumnBuilder(type);
        builder.add(value);
        return builder.build();
    }

    public static ColumnData repeat(ColumnData oneRow, int rows) {
        return Gather.rows(oneRow, new int[rows]);
    }

    public static ColumnData nulls(ColumnType type, int rows) {
        return repeat(of(type, null), rows);
    }
}
