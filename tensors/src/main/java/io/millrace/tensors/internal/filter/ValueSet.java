package io.millrace.tensors.internal.filter;

import io.millrace.tensors.internal.layout.ColumnData;
import org.jspecify.annotations.Nullable;

/** Some values of one type. NaN is never among them. */
interface ValueSet {
    /** Writes to {@code truths[i]} whether {@code rows[i]} is in the set. What it writes for a null means nothing. */
    void test(ColumnData data, int[] rows, int count, byte[] truths);

    /** The truths that a value within {@link ValueRange#bounds} might give. */
    int outcomes(@Nullable ColumnData bounds);
}
