package io.millrace.tensors.internal.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.FixedBinaryType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TimeType;
import io.millrace.tensors.TimestampType;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Reads single values as Java primitives and strings. A type that does not fit is an IllegalArgumentException. */
public final class Scalars {
    private Scalars() {}

    /** An integer, or the days or ticks of a date, time or timestamp. */
    public static long asLong(ColumnType type, ColumnData data, int row) {
        if (!isInteger(type)
                && type != ScalarType.DATE
                && !(type instanceof TimeType || type instanceof TimestampType)) {
            throw new IllegalArgumentException("it is " + type + ", not an integer");
        }
        long value = bits(type, (FixedData) data, row);
        if (type == ScalarType.UINT64 && value < 0) {
            throw new IllegalArgumentException(Long.toUnsignedString(value) + " does not fit a long; use get()");
        }
        return value;
    }

    /** Any number, rounded to the nearest double; a boolean as 0 or 1. */
    public static double asDouble(ColumnType type, ColumnData data, int row) {
        if (!isNumber(type)) {
            throw new IllegalArgumentException("it is " + type + ", not a number");
        }
        FixedData fixed = (FixedData) data;
        if (type instanceof DecimalType decimal) {
            return asDecimal(decimal, fixed, row).doubleValue();
        }
        long bits = bits(type, fixed, row);
        return switch ((ScalarType) type) {
            case FLOAT16 -> Float16.toFloat((short) bits);
            case FLOAT32 -> Float.intBitsToFloat((int) bits);
            case FLOAT64 -> Double.longBitsToDouble(bits);
            case UINT64 -> unsigned(bits).doubleValue();
            default -> (double) bits;
        };
    }

    public static boolean asBoolean(ColumnType type, ColumnData data, int row) {
        if (type != ScalarType.BOOL) {
            throw new IllegalArgumentException("it is " + type + ", not bool");
        }
        return bits(type, (FixedData) data, row) != 0;
    }

    public static String asString(ColumnType type, ColumnData data, int row) {
        if (type != ScalarType.STRING) {
            throw new IllegalArgumentException("it is " + type + ", not string");
        }
        BytesData bytes = (BytesData) data;
        int start = bytes.start(row);
        int length = bytes.start(row + 1) - start;
        String text = new String(bytes.values(), start, length, UTF_8);
        if (text.indexOf(0xFFFD) >= 0) {
            byte[] again = text.getBytes(UTF_8);
            if (!Arrays.equals(again, 0, again.length, bytes.values(), start, start + length)) {
                throw new IllegalArgumentException("the value is not valid UTF-8; use getBytes()");
            }
        }
        return text;
    }

    /** A read-only view of a string's or a binary's bytes. */
    public static ByteBuffer asBytes(ColumnType type, ColumnData data, int row) {
        if (data instanceof BytesData bytes) {
            return view(bytes.values(), bytes.start(row), bytes.start(row + 1) - bytes.start(row));
        } else if (type instanceof FixedBinaryType && data instanceof FixedData fixed) {
            return view(fixed.values(), fixed.position(row), fixed.width());
        }
        throw new IllegalArgumentException("it is " + type + ", not binary or string");
    }

    public static ByteBuffer view(byte[] bytes, int from, int length) {
        return ByteBuffer.wrap(bytes, from, length).slice().asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN);
    }

    static BigDecimal asDecimal(DecimalType type, FixedData data, int row) {
        byte[] bigEndian = new byte[data.width()];
        for (int i = 0; i < bigEndian.length; i++) {
            bigEndian[i] = data.values()[data.position(row) + bigEndian.length - 1 - i];
        }
        return new BigDecimal(new BigInteger(bigEndian), type.scale());
    }

    static BigInteger unsigned(long bits) {
        BigInteger low = BigInteger.valueOf(bits & Long.MAX_VALUE);
        return bits < 0 ? low.setBit(63) : low;
    }

    /** A value of up to 8 bytes, extended by its sign unless the type is unsigned. */
    public static long bits(ColumnType type, FixedData data, int row) {
        int at = data.position(row);
        long value = switch (data.width()) {
            case 1 -> data.values()[at];
            case 2 -> Bytes.getShort(data.values(), at);
            case 4 -> Bytes.getInt(data.values(), at);
            default -> Bytes.getLong(data.values(), at);
        };
        return isUnsigned(type) ? value & (-1L >>> (64 - 8 * data.width())) : value;
    }

    public static boolean isNumber(ColumnType type) {
        return isInteger(type) || isFloat(type) || type == ScalarType.BOOL || type instanceof DecimalType;
    }

    public static boolean isFloat(ColumnType type) {
        return type == ScalarType.FLOAT32 || type == ScalarType.FLOAT64 || type == ScalarType.FLOAT16;
    }

    public static boolean isInteger(ColumnType type) {
        return type == ScalarType.INT64
                || type == ScalarType.INT32
                || type == ScalarType.INT16
                || type == ScalarType.INT8
                || isUnsigned(type);
    }

    public static boolean isUnsigned(ColumnType type) {
        return type == ScalarType.UINT8
                || type == ScalarType.UINT16
                || type == ScalarType.UINT32
                || type == ScalarType.UINT64;
    }
}
