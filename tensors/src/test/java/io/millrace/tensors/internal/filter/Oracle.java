package io.millrace.tensors.internal.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.internal.values.Float16;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;

/** Compares Java values in the plainest way, sharing no code with the filters. */
final class Oracle {
    private Oracle() {}

    /** Null for unknown. */
    static Boolean holds(Object a, String operator, Object b) {
        if (a == null || b == null) {
            return null;
        } else if (isNaN(a) || isNaN(b)) {
            return operator.equals("<>");
        }
        int order = order(a, b);
        return operator.contains(order < 0 ? "<" : order > 0 ? ">" : "=");
    }

    static boolean isNaN(Object value) {
        return value instanceof Double number && number.isNaN();
    }

    static int order(Object a, Object b) {
        return a instanceof String || a instanceof byte[]
                ? Arrays.compareUnsigned(bytes(a), bytes(b))
                : number(a).compareTo(number(b));
    }

    /** What a literal means beside a column of the type. */
    static Object literal(ColumnType type, Object value) {
        if (!(value instanceof BigDecimal number) || !type.toString().startsWith("float")) {
            return value;
        }
        double rounded = switch ((ScalarType) type) {
            case FLOAT16 -> Float16.toFloat(Float16.fromDouble(Double.parseDouble(number.toString())));
            case FLOAT32 -> Float.parseFloat(number.toString());
            default -> Double.parseDouble(number.toString());
        };
        return Double.isInfinite(rounded) ? number : (Object) rounded;
    }

    static Boolean not(Boolean a) {
        return a == null ? null : !a;
    }

    static Boolean and(Boolean a, Boolean b) {
        if (Boolean.FALSE.equals(a) || Boolean.FALSE.equals(b)) {
            return false;
        }
        return a == null ? null : b;
    }

    static Boolean or(Boolean a, Boolean b) {
        return not(and(not(a), not(b)));
    }

    private static byte[] bytes(Object value) {
        return value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
    }

    private static BigDecimal number(Object value) {
        if (value instanceof Double number) {
            return number.isInfinite() ? new BigDecimal(number > 0 ? "1e500" : "-1e500") : new BigDecimal(number);
        } else if (value instanceof Boolean flag) {
            return flag ? BigDecimal.ONE : BigDecimal.ZERO;
        } else if (value instanceof LocalTime time) {
            return BigDecimal.valueOf(time.toNanoOfDay());
        } else if (value instanceof LocalDate date) {
            return number(date.atStartOfDay());
        } else if (value instanceof LocalDateTime time) {
            return number(time.toInstant(ZoneOffset.UTC));
        } else if (value instanceof Instant time) {
            return BigDecimal.valueOf(time.getEpochSecond()).add(BigDecimal.valueOf(time.getNano(), 9));
        }
        return (BigDecimal) value;
    }
}
