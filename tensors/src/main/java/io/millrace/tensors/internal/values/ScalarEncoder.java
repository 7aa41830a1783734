package io.millrace.tensors.internal.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.FixedBinaryType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TimeResolution;
import io.millrace.tensors.TimeType;
import io.millrace.tensors.TimestampType;
import io.millrace.tensors.internal.layout.Layouts;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** Writes a Java object as a value of a fixed width. It rounds floats, and refuses anything else that is not exact. */
public final class ScalarEncoder {
    private ScalarEncoder() {}

    public static void put(ColumnType type, Object value, byte[] target, int at) {
        int width = Layouts.width(type);
        try {
            if (type instanceof FixedBinaryType) {
                byte[] bytes = bytes(type, value);
                require(bytes.length == width, type, value);
                System.arraycopy(bytes, 0, target, at, width);
            } else if (type instanceof DecimalType decimal) {
                BigDecimal scaled = exact(type, value).setScale(decimal.scale(), RoundingMode.UNNECESSARY);
                require(scaled.precision() <= decimal.precision(), type, value);
                BigInteger unscaled = scaled.unscaledValue();
                for (int i = 0; i < width; i++) {
                    target[at + i] = unscaled.shiftRight(8 * i).byteValue();
                }
            } else {
                long bits = bits(type, value, width);
                for (int i = 0; i < width; i++) {
                    target[at + i] = (byte) (bits >>> (8 * i));
                }
            }
        } catch (ArithmeticException | NumberFormatException e) {
            throw misfit(type, value);
        }
    }

    /** The bytes of a string or a binary. */
    static byte[] bytes(ColumnType type, Object value) {
        if (type == ScalarType.STRING) {
            require(value instanceof CharSequence, type, value);
            return value.toString().getBytes(UTF_8);
        } else if (value instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.duplicate().get(bytes);
            return bytes;
        }
        require(value instanceof byte[], type, value);
        return (byte[]) value;
    }

    private static long bits(ColumnType type, Object value, int width) {
        if (type == ScalarType.BOOL && value instanceof Boolean flag) {
            return flag ? 1 : 0;
        } else if (Scalars.isFloat(type) && value instanceof Number number) {
            return switch (width) {
                case 2 -> Float16.fromDouble(number.doubleValue());
                case 4 -> Float.floatToRawIntBits(number.floatValue());
                default -> Double.doubleToRawLongBits(number.doubleValue());
            };
        } else if (type == ScalarType.DATE && value instanceof LocalDate date) {
            return Math.toIntExact(date.toEpochDay());
        } else if (type instanceof TimeType time && value instanceof LocalTime local) {
            return ticks(time.resolution(), Instant.EPOCH.plusNanos(local.toNanoOfDay()));
        } else if (type instanceof TimestampType stamp
                && stamp.zone() == null
                && value instanceof LocalDateTime local) {
            return ticks(stamp.resolution(), local.toInstant(ZoneOffset.UTC));
        } else if (type instanceof TimestampType stamp && stamp.zone() != null && value instanceof Instant instant) {
            return ticks(stamp.resolution(), instant);
        }
        require(type != ScalarType.NULL, type, value);
        BigInteger integer = exact(type, value).toBigIntegerExact();
        boolean unsigned = Scalars.isUnsigned(type) || type == ScalarType.BOOL;
        int bits = type == ScalarType.BOOL ? 1 : 8 * width;
        require(
                unsigned ? integer.signum() >= 0 && integer.bitLength() <= bits : integer.bitLength() < bits,
                type,
                value);
        return integer.longValue();
    }

    private static long ticks(TimeResolution resolution, Instant instant) {
        return BigDecimal.valueOf(instant.getEpochSecond())
                .add(BigDecimal.valueOf(instant.getNano(), 9))
                .multiply(BigDecimal.valueOf(resolution.ticksPerSecond()))
                .longValueExact();
    }

    private static BigDecimal exact(ColumnType type, Object value) {
        if (value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return BigDecimal.valueOf(((Number) value).longValue());
        }
        require(value instanceof Number, type, value);
        if ((value instanceof Float || value instanceof Double) && !(type instanceof DecimalType)) {
            // A float's text is rounded: 2^30 prints as 1.07374182E9.
            return new BigDecimal(((Number) value).doubleValue());
        }
        return new BigDecimal(value.toString());
    }

    static void require(boolean fits, ColumnType type, Object value) {
        if (!fits) {
            throw misfit(type, value);
        }
    }

    static IllegalArgumentException misfit(ColumnType type, Object value) {
        String shown = value.getClass().isArray() ? "of length " + Array.getLength(value) : value.toString();
        return new IllegalArgumentException(
                "the " + value.getClass().getSimpleName() + " " + shown + " does not fit " + type);
    }
}
