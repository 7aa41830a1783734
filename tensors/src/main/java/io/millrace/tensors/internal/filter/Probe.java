package io.millrace.tensors.internal.filter;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.internal.layout.ColumnData;
import java.util.Arrays;

/** One test, with SQL's three outcomes, of two columns. */
interface Probe {
    /** Writes the {@link Truth} of {@code rows[i]} to {@code truths[i]}. */
    void test(ColumnData first, ColumnData second, int[] rows, int count, byte[] truths);

    /** Every truth that a row within the ranges might give, and perhaps more. */
    int outcomes(ValueRange first, ValueRange second);

    /** A test of one column. */
    interface Single extends Probe {
        void test(ColumnData data, int[] rows, int count, byte[] truths);

        int outcomes(ValueRange range);

        @Override
        default void test(ColumnData first, ColumnData second, int[] rows, int count, byte[] truths) {
            test(first, rows, count, truths);
        }

        @Override
        default int outcomes(ValueRange first, ValueRange second) {
            return outcomes(first);
        }
    }

    /** A test that asks only whether a row is null. */
    record ByNullness(ColumnType type, byte ofNull, byte ofValue) implements Single {
        @Override
        public void test(ColumnData data, int[] rows, int count, byte[] truths) {
            Arrays.fill(truths, 0, count, ofValue);
            Truth.markNulls(data, rows, count, truths, ofNull);
        }

        @Override
        public int outcomes(ValueRange range) {
            return (range.mayHaveNull() ? ofNull : 0) | (range.mayHaveNonNull(type) ? ofValue : 0);
        }
    }

    /** Whether a row's value is in a set. */
    record Member(ColumnType type, ValueSet set) implements Single {
        @Override
        public void test(ColumnData data, int[] rows, int count, byte[] truths) {
            set.test(data, rows, count, truths);
            Truth.markNulls(data, rows, count, truths, Truth.UNKNOWN);
        }

        @Override
        public int outcomes(ValueRange range) {
            return (range.mayHaveNull() ? Truth.UNKNOWN : 0)
                    | (range.mayHaveNaN(type) ? Truth.FALSE : 0)
                    | (range.mayHaveValue() ? set.outcomes(range.bounds()) : 0);
        }
    }
}
