package io.millrace.tensors.internal.filter;

import static java.util.Objects.requireNonNull;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.sql.FloatDigits;
import io.millrace.tensors.internal.values.JavaValues;
import io.millrace.tensors.internal.values.Scalars;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Orders values of two types of one {@link Family}, exactly. */
final class PairOrder {
    /** The result where either value is NaN. */
    static final int UNORDERED = 2;

    private static final int MAX_LONG_DIGITS = 18;

    private final ColumnType left;
    private final ColumnType right;
    private final ByteKeys leftKeys;
    private final ByteKeys rightKeys;
    private final boolean byKeys;
    private final boolean floating;

    /** What brings each side's integers to a common unit; 0 if that does not fit a long. */
    private final long leftFactor;

    private final long rightFactor;

    PairOrder(ColumnType left, ColumnType right) {
        this.left = left;
        this.right = right;
        leftKeys = new ByteKeys(left);
        rightKeys = new ByteKeys(right);
        byKeys = Family.of(left) == Family.BYTES || (left instanceof DecimalType && left.equals(right));
        floating = Scalars.isFloat(left) || Scalars.isFloat(right);
        leftFactor = factor(left, right);
        rightFactor = factor(right, left);
    }

    /** -1, 0, 1 or {@link #UNORDERED}. */
    int compare(ColumnData first, int firstRow, ColumnData second, int secondRow) {
        if (byKeys) {
            leftKeys.moveTo(first, firstRow);
            rightKeys.moveTo(second, secondRow);
            return Integer.signum(leftKeys.compareTo(rightKeys));
        }
        FixedData a = (FixedData) first;
        FixedData b = (FixedData) second;
        if (floating) {
            double x = approximate(left, a, firstRow);
            double y = approximate(right, b, secondRow);
            // Rounding to a double can make different numbers equal, but never swaps them.
            if (x != y) {
                return x < y ? -1 : x > y ? 1 : UNORDERED;
            } else if (isExact(left, x) && isExact(right, y)) {
                return 0;
            }
        } else if (leftFactor != 0
                && rightFactor != 0
                && fitsLong(left, a, firstRow)
                && fitsLong(right, b, secondRow)) {
            long x = Scalars.bits(left, a, firstRow);
            long y = Scalars.bits(right, b, secondRow);
            int high = Long.compare(Math.multiplyHigh(x, leftFactor), Math.multiplyHigh(y, rightFactor));
            return high != 0 ? high : Long.compareUnsigned(x * leftFactor, y * rightFactor);
        }
        return exact(left, a, firstRow).compareTo(exact(right, b, secondRow));
    }

    void release() {
        leftKeys.release();
        rightKeys.release();
    }

    private static long factor(ColumnType type, ColumnType other) {
        if (Family.of(type) == Family.MOMENT || Family.of(type) == Family.TIME) {
            return Family.tick(type);
        }
        int digits = Math.max(0, scale(other) - scale(type));
        return digits > MAX_LONG_DIGITS ? 0 : BigInteger.TEN.pow(digits).longValueExact();
    }

    private static int scale(ColumnType type) {
        return type instanceof DecimalType decimal ? decimal.scale() : 0;
    }

    private static boolean fitsLong(ColumnType type, FixedData data, int row) {
        if (data.width() < 8) {
            return true;
        }
        long sign = Bytes.getLong(data.values(), data.position(row)) >> 63;
        for (int i = 8; i < data.width(); i += 8) {
            if (Bytes.getLong(data.values(), data.position(row) + i) != sign) {
                return false;
            }
        }
        return sign == 0 || type != ScalarType.UINT64;
    }

    private static double approximate(ColumnType type, FixedData data, int row) {
        // BigDecimal.doubleValue is not always the nearest double before Java 21.
        return type instanceof DecimalType
                ? FloatDigits.round(exact(type, data, row), 8)
                : Scalars.asDouble(type, data, row);
    }

    private static boolean isExact(ColumnType type, double approximation) {
        return Scalars.isFloat(type) || (Scalars.isInteger(type) && Math.abs(approximation) < 0x1p53);
    }

    private static BigDecimal exact(ColumnType type, FixedData data, int row) {
        if (Scalars.isFloat(type)) {
            return new BigDecimal(Scalars.asDouble(type, data, row));
        } else if (data.isNull(row)) {
            return BigDecimal.ZERO;
        }
        Object value = requireNonNull(JavaValues.get(type, data, row));
        return value instanceof BigDecimal decimal ? decimal : new BigDecimal(value.toString());
    }
}
