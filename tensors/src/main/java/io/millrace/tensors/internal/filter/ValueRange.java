package io.millrace.tensors.internal.filter;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.values.Scalars;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one column in some rows, from statistics or from a partition's name.
 *
 * @param bounds two rows of the column's type: a lower and an upper bound of the values that are neither null nor NaN.
 *     They may be loose, and a zero may have either sign. A bound that is null or NaN is unknown. For a list or a
 *     tensor they bound its innermost elements and have their type.
 * @param mayHaveNull false if no row is null
 * @param mayHaveValue false if every row is null or NaN
 * @param mayHaveNaN false if no row is NaN; it counts for floats only
 * @param exact whether every row equals row 0 of the bounds, which then has the column's own type and may be null
 */
public record ValueRange(
        @Nullable ColumnData bounds, boolean mayHaveNull, boolean mayHaveValue, boolean mayHaveNaN, boolean exact) {
    static final ValueRange ANYTHING = new ValueRange(null, true, true, true, false);
    static final ValueRange ONLY_NULLS = new ValueRange(null, true, false, false, false);

    /** Every row is the same as this one. */
    public static ValueRange constant(ColumnData oneRow) {
        boolean isNull = oneRow.isNull(0);
        return new ValueRange(oneRow, isNull, !isNull, !isNull, true);
    }

    /** The row of the bounds that holds the upper one. */
    int upperRow() {
        return exact ? 0 : 1;
    }

    boolean mayHaveNaN(ColumnType type) {
        return mayHaveNaN && Scalars.isFloat(type);
    }

    boolean mayHaveNonNull(ColumnType type) {
        return mayHaveValue || mayHaveNaN(type);
    }
}
