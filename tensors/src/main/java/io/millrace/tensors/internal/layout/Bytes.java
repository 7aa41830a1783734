package io.millrace.tensors.internal.layout;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Little-endian access to byte arrays, with bounds checks. */
public final class Bytes {
    /** The longest array that every JVM allocates, and so the limit of one buffer of one batch. */
    public static final int MAX_ARRAY = Integer.MAX_VALUE - 16;

    public static final byte[] EMPTY = new byte[0];

    private static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Bytes() {}

    public static short getShort(byte[] bytes, int at) {
        return (short) SHORT.get(bytes, at);
    }

    public static int getInt(byte[] bytes, int at) {
        return (int) INT.get(bytes, at);
    }

    public static long getLong(byte[] bytes, int at) {
        return (long) LONG.get(bytes, at);
    }

    public static void putShort(byte[] bytes, int at, short value) {
        SHORT.set(bytes, at, value);
    }

    public static void putInt(byte[] bytes, int at, int value) {
        INT.set(bytes, at, value);
    }

    public static void putLong(byte[] bytes, int at, long value) {
        LONG.set(bytes, at, value);
    }

    /**
     * Appends a string's bytes. Most strings are short, and two word moves beat a call to arraycopy, so this may
     * overwrite up to 16 bytes from {@code at}: fill the target from front to back.
     */
    public static void append(byte[] source, int from, byte[] target, int at, int length) {
        if (length <= 16 && from <= source.length - 16 && at <= target.length - 16) {
            putLong(target, at, getLong(source, from));
            putLong(target, at + 8, getLong(source, from + 8));
        } else {
            System.arraycopy(source, from, target, at, length);
        }
    }

    /** Puts {@code count} values of a width end to end, which in the source begin {@code stride} bytes apart. */
    public static void copyStrided(byte[] source, int from, int stride, int count, int width, byte[] target, int at) {
        for (int i = 0; i < count; i++) {
            int next = from + i * stride;
            switch (width) {
                case 1 -> target[at + i] = source[next];
                case 2 -> putShort(target, at + 2 * i, getShort(source, next));
                case 4 -> putInt(target, at + 4 * i, getInt(source, next));
                case 8 -> putLong(target, at + 8 * i, getLong(source, next));
                default -> System.arraycopy(source, next, target, at + width * i, width);
            }
        }
    }

    /** The count as an array length. Offsets are 32 bits wide, so a larger one is refused rather than wrapped. */
    public static int arrayLength(long count) {
        if (count > MAX_ARRAY) {
            throw new BatchTooLargeException(count);
        }
        return (int) count;
    }
}
