package io.millrace.tensors.internal.layout;

import java.util.Arrays;
import java.util.List;

/** Bitmaps in Arrow's order: bit {@code i} is bit {@code i % 8} of byte {@code i / 8}. */
public final class Bits {
    private Bits() {}

    public static int bytesFor(int bits) {
        return (int) ((bits + 7L) >>> 3);
    }

    public static boolean get(byte[] bits, int index) {
        return (bits[index >>> 3] & (1 << (index & 7))) != 0;
    }

    public static void set(byte[] bits, int index) {
        bits[index >>> 3] |= (byte) (1 << (index & 7));
    }

    public static void setRange(byte[] bits, int from, int count) {
        int at = from;
        int end = from + count;
        while (at < end && (at & 7) != 0) {
            set(bits, at++);
        }
        int whole = (end - at) >>> 3;
        if (whole > 0) {
            Arrays.fill(bits, at >>> 3, (at >>> 3) + whole, (byte) -1);
            at += whole << 3;
        }
        while (at < end) {
            set(bits, at++);
        }
    }

    /** Copies bits into a range of the target that is still all zeros. */
    public static void copy(byte[] source, long from, byte[] target, int at, int count) {
        int done = 0;
        while (done < count) {
            int sourceShift = (int) ((from + done) & 7);
            int sourceByte = (int) ((from + done) >>> 3);
            int targetShift = (at + done) & 7;
            int targetByte = (at + done) >>> 3;
            int step;
            if (sourceByte <= source.length - 8 && targetByte <= target.length - 8) {
                step = Math.min(56, count - done);
                long word = (Bytes.getLong(source, sourceByte) >>> sourceShift) & ((1L << step) - 1);
                Bytes.putLong(target, targetByte, Bytes.getLong(target, targetByte) | (word << targetShift));
            } else {
                step = Math.min(8 - Math.max(sourceShift, targetShift), count - done);
                int part = ((source[sourceByte] & 0xFF) >>> sourceShift) & ((1 << step) - 1);
                target[targetByte] |= (byte) (part << targetShift);
            }
            done += step;
        }
    }

    /** A range as a bitmap of its own. */
    public static byte[] slice(byte[] bits, int from, int count) {
        byte[] result = new byte[bytesFor(count)];
        copy(bits, from, result, 0, count);
        return result;
    }

    /** The validity of a column that comes in parts, with so many rows in all. */
    public static byte[] joinValidity(List<ColumnData> parts, int rows) {
        byte[] joined = new byte[bytesFor(rows)];
        int at = 0;
        for (ColumnData part : parts) {
            byte[] own = part.validity();
            if (own == null) {
                setRange(joined, at, part.length());
            } else {
                copy(own, part.offset(), joined, at, part.length());
            }
            at += part.length();
        }
        return joined;
    }

    /** How many bits of the range are set. */
    public static int count(byte[] bits, long from, int count) {
        int total = 0;
        long at = from;
        long end = from + count;
        while (at < end) {
            int index = (int) (at >>> 3);
            int shift = (int) (at & 7);
            boolean wide = index <= bits.length - 8;
            int step = (int) Math.min(wide ? 56 : 8 - shift, end - at);
            long word = wide ? Bytes.getLong(bits, index) : bits[index];
            total += Long.bitCount((word >>> shift) & ((1L << step) - 1));
            at += step;
        }
        return total;
    }
}
