package io.millrace.tensors.internal.sql;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The values in a filter. Each has one form: a Boolean, a BigDecimal without trailing zeros, an infinite Double, a
 * String, a byte[], a LocalDate, a LocalTime, or a LocalDateTime in UTC.
 */
public final class Literals {
    static final int MAX_DIGITS = 1000;
    static final int MAX_EXPONENT = 999_999_999;
    static final String NUMBER_LIMITS =
            "A number in a filter has at most " + MAX_DIGITS + " digits and an exponent of at most 9 digits";

    private Literals() {}

    /** A Java value in its one form. */
    public static Object of(@Nullable Object value) {
        if (value == null) {
            throw new IllegalArgumentException("A comparison with null is never true. Use isNull() or isNotNull()");
        } else if (value instanceof Long
                || value instanceof Integer
                || value instanceof Short
                || value instanceof Byte) {
            return number(BigDecimal.valueOf(((Number) value).longValue()));
        } else if (value instanceof BigInteger integer) {
            return number(new BigDecimal(integer));
        } else if (value instanceof BigDecimal decimal) {
            return number(decimal);
        } else if (value instanceof Double || value instanceof Float) {
            return floating(((Number) value).doubleValue(), value instanceof Float ? 4 : 8);
        } else if (value instanceof String text) {
            if (text.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
                throw new IllegalArgumentException("A string holds half a surrogate pair, which UTF-8 cannot store");
            }
            return text;
        } else if (value instanceof byte[] bytes) {
            return bytes.clone();
        } else if (value instanceof Instant instant) {
            return Times.inUtc(instant);
        } else if (value instanceof Boolean
                || value instanceof LocalDate
                || value instanceof LocalTime
                || value instanceof LocalDateTime) {
            return value;
        }
        throw new IllegalArgumentException(
                "A filter cannot hold a " + value.getClass().getTypeName()
                        + ". Give a number, String, Boolean, byte[], LocalDate, LocalTime, LocalDateTime or Instant");
    }

    /** What messages call the value's type. */
    public static String kind(Object value) {
        if (value instanceof Number) {
            return "number";
        } else if (value instanceof String) {
            return "string";
        } else if (value instanceof Boolean) {
            return "boolean";
        } else if (value instanceof LocalDate) {
            return "date";
        } else if (value instanceof LocalTime) {
            return "time";
        }
        return value instanceof LocalDateTime ? "timestamp" : "binary";
    }

    /** Orders values of one kind by size, and different kinds by name. It is the order of an IN list's text. */
    public static int order(Object a, Object b) {
        if (a instanceof BigDecimal x && b instanceof BigDecimal y) {
            return x.compareTo(y);
        } else if (a instanceof String x && b instanceof String y) {
            return x.compareTo(y);
        } else if (a instanceof byte[] x && b instanceof byte[] y) {
            return Arrays.compareUnsigned(x, y);
        } else if (a instanceof LocalDate x && b instanceof LocalDate y) {
            return x.compareTo(y);
        } else if (a instanceof LocalTime x && b instanceof LocalTime y) {
            return x.compareTo(y);
        } else if (a instanceof LocalDateTime x && b instanceof LocalDateTime y) {
            return x.compareTo(y);
        } else if (a instanceof Boolean x && b instanceof Boolean y) {
            return x.compareTo(y);
        }
        return a instanceof Number && b instanceof Number
                ? Double.compare(a instanceof Double x ? x : 0, b instanceof Double y ? y : 0)
                : kind(a).compareTo(kind(b));
    }

    private static BigDecimal number(BigDecimal value) {
        if (value.precision() > MAX_DIGITS || Math.abs(value.precision() - 1L - value.scale()) > MAX_EXPONENT) {
            throw new IllegalArgumentException(NUMBER_LIMITS);
        }
        return value.stripTrailingZeros();
    }

    private static Object floating(double value, int width) {
        if (Double.isNaN(value)) {
            throw new IllegalArgumentException("Nothing equals NaN, or is above or below it. Use isNaN()");
        } else if (Double.isInfinite(value)) {
            return value;
        }
        // The shortest digits of 2^62 are another integer, which an int64 column would tell apart.
        boolean integer = value == Math.rint(value) && Math.abs(value) <= 0x1p64;
        return number(integer ? new BigDecimal(value) : FloatDigits.shortest(value, width));
    }
}
