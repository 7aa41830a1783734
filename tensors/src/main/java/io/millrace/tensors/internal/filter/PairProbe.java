package io.millrace.tensors.internal.filter;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.sql.Operator;
import org.jspecify.annotations.Nullable;

/** Compares two columns of one {@link Family}, row by row. */
final class PairProbe implements Probe {
    private final ColumnType left;
    private final ColumnType right;
    private final PairOrder order;

    /** Null unless both columns can be read in bulk as keys that match. */
    private final @Nullable LongKeys leftKeys;

    private final @Nullable LongKeys rightKeys;

    /** For less, equal, greater and unordered. */
    private final byte[] byOrder;

    PairProbe(ColumnType left, Operator operator, ColumnType right, Scratch scratch) {
        this.left = left;
        this.right = right;
        order = new PairOrder(left, right);
        boolean match = LongKeys.match(left, right);
        leftKeys = match ? new LongKeys(left, scratch.keys) : null;
        rightKeys = match ? new LongKeys(right, scratch.secondKeys) : null;
        byOrder = new byte[] {
            Truth.of(operator.holds(-1)),
            Truth.of(operator.holds(0)),
            Truth.of(operator.holds(1)),
            Truth.of(operator == Operator.NOT_EQUAL)
        };
    }

    @Override
    public void test(ColumnData first, ColumnData second, int[] rows, int count, byte[] truths) {
        if (leftKeys != null && rightKeys != null) {
            long[] a = leftKeys.read(first, rows, count);
            long[] b = rightKeys.read(second, rows, count);
            for (int i = 0; i < count; i++) {
                int result = (a[i] > b[i] ? 1 : 0) - (a[i] < b[i] ? 1 : 0);
                truths[i] = truth(leftKeys.isNaN(a[i]) || rightKeys.isNaN(b[i]) ? PairOrder.UNORDERED : result);
            }
        } else {
            for (int i = 0; i < count; i++) {
                truths[i] = truth(order.compare(first, rows[i], second, rows[i]));
            }
            order.release();
        }
        Truth.markNulls(first, rows, count, truths, Truth.UNKNOWN);
        Truth.markNulls(second, rows, count, truths, Truth.UNKNOWN);
    }

    @Override
    public int outcomes(ValueRange first, ValueRange second) {
        int outcomes = first.mayHaveNull() || second.mayHaveNull() ? Truth.UNKNOWN : 0;
        if (!first.mayHaveNonNull(left) || !second.mayHaveNonNull(right)) {
            return outcomes;
        } else if (first.mayHaveNaN(left) || second.mayHaveNaN(right)) {
            outcomes |= truth(PairOrder.UNORDERED);
        }
        int least = compareBounds(first, 0, second, second.upperRow(), -1);
        int most = compareBounds(first, first.upperRow(), second, 0, 1);
        if (least > most || isCrossed(left, first) || isCrossed(right, second)) {
            return outcomes | Truth.EITHER;
        }
        for (int possible = least; possible <= most; possible++) {
            outcomes |= truth(possible);
        }
        return outcomes;
    }

    /** Its writer had another order, so neither bound holds. */
    private static boolean isCrossed(ColumnType type, ValueRange range) {
        ColumnData bounds = range.bounds();
        return bounds != null
                && !bounds.isNull(0)
                && !bounds.isNull(range.upperRow())
                && new PairOrder(type, type).compare(bounds, 0, bounds, range.upperRow()) == 1;
    }

    private int compareBounds(ValueRange first, int firstRow, ValueRange second, int secondRow, int ifUnknown) {
        ColumnData a = first.bounds();
        ColumnData b = second.bounds();
        if (a == null || b == null || a.isNull(firstRow) || b.isNull(secondRow)) {
            return ifUnknown;
        }
        int result = order.compare(a, firstRow, b, secondRow);
        return result == PairOrder.UNORDERED ? ifUnknown : result;
    }

    private byte truth(int result) {
        return byOrder[1 + result];
    }
}
