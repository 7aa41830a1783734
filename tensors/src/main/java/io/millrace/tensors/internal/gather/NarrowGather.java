package io.millrace.tensors.internal.gather;

import io.millrace.tensors.internal.layout.Bits;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.Layouts;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reorders a column of small values that is spread over many batches.
 *
 * <p>Fetching each value from its own batch would miss the cache on most. So the column is first copied, in order and
 * at the speed of memory, into one scratch array. The random reads then find it in cache, through one index.
 */
final class NarrowGather {
    private static final int WIDEST = 32;
    /** A larger column does not stay in any cache. */
    private static final long MOST_BYTES = 32 << 20;

    private final int[] order;
    private final int[] bounds;
    private final OutputArrays arrays;
    private byte[] values = Bytes.EMPTY;
    private int[] offsets = new int[0];
    private int[] starts = new int[0];

    /** Output {@code i} takes the rows {@code order[bounds[i]]} up to {@code order[bounds[i + 1]]}. */
    NarrowGather(int[] order, int[] bounds, OutputArrays arrays) {
        this.arrays = arrays;
        this.order = order;
        this.bounds = bounds;
    }

    boolean suits(ColumnData[] sources) {
        boolean single = sources[0] instanceof BytesData
                || (sources[0] instanceof FixedData fixed
                        && Integer.bitCount(fixed.width()) == 1
                        && fixed.width() <= 8);
        return single && sizeOf(sources) <= Math.min(MOST_BYTES, (long) WIDEST * order.length);
    }

    ColumnData[] reorder(ColumnData[] sources) {
        int size = (int) sizeOf(sources) + 16;
        if (values.length < size) {
            values = new byte[size];
        }
        byte[] validity = joinValidity(sources);
        int width = sources[0] instanceof FixedData fixed ? fixed.width() : Layouts.VARIABLE;
        if (width == Layouts.VARIABLE) {
            joinStrings(sources);
        } else {
            joinFixed(sources);
        }
        ColumnData[] outputs = new ColumnData[bounds.length - 1];
        for (int i = 0; i < outputs.length; i++) {
            int from = bounds[i];
            int count = bounds[i + 1] - from;
            byte[] bits = validity == null ? null : bits(validity, from, count);
            outputs[i] = width == Layouts.VARIABLE
                    ? strings(from, count, bits)
                    : new FixedData(width, fixed(width, from, count), bits, 0, count);
        }
        return outputs;
    }

    private static long sizeOf(ColumnData[] sources) {
        long size = 0;
        for (ColumnData source : sources) {
            size += source.sizeInBytes();
        }
        return size;
    }

    private byte @Nullable [] joinValidity(ColumnData[] sources) {
        if (Arrays.stream(sources).allMatch(source -> source.validity() == null)) {
            return null;
        }
        byte[] joined = new byte[Bits.bytesFor(order.length)];
        int at = 0;
        for (ColumnData source : sources) {
            byte[] bits = source.validity();
            if (bits == null) {
                Bits.setRange(joined, at, source.length());
            } else {
                Bits.copy(bits, source.offset(), joined, at, source.length());
            }
            at += source.length();
        }
        return joined;
    }

    private void joinFixed(ColumnData[] sources) {
        int at = 0;
        for (ColumnData source : sources) {
            FixedData fixed = (FixedData) source;
            System.arraycopy(fixed.values(), fixed.position(0), values, at, fixed.length() * fixed.width());
            at += fixed.length() * fixed.width();
        }
    }

    private void joinStrings(ColumnData[] sources) {
        if (offsets.length == 0) {
            offsets = new int[order.length + 1];
        }
        int row = 0;
        for (ColumnData source : sources) {
            BytesData bytes = (BytesData) source;
            int first = bytes.start(0);
            System.arraycopy(bytes.values(), first, values, offsets[row], bytes.start(bytes.length()) - first);
            shift(bytes.offsets(), bytes.offset() + 1, offsets, row + 1, bytes.length(), offsets[row] - first);
            row += bytes.length();
        }
    }

    private static void shift(int[] source, int from, int[] target, int at, int count, int by) {
        System.arraycopy(source, from, target, at, count);
        for (int i = at; i < at + count; i++) {
            target[i] += by;
        }
    }

    private byte @Nullable [] bits(byte[] validity, int from, int count) {
        byte[] target = new byte[Bits.bytesFor(count)];
        for (int i = 0; i < count; i++) {
            int row = order[from + i];
            target[i >>> 3] |= (byte) (((validity[row >>> 3] >>> (row & 7)) & 1) << (i & 7));
        }
        return Bits.count(target, 0, count) == count ? null : target;
    }

    private byte[] fixed(int width, int from, int count) {
        byte[] target = arrays.take(count * width);
        switch (width) {
            case 8 -> longs(values, order, from, count, target);
            case 4 -> ints(values, order, from, count, target);
            case 2 -> shorts(values, order, from, count, target);
            default -> bytes(values, order, from, count, target);
        }
        return target;
    }

    private static void longs(byte[] source, int[] order, int from, int count, byte[] target) {
        for (int i = 0; i < count; i++) {
            Bytes.putLong(target, i * 8, Bytes.getLong(source, order[from + i] * 8));
        }
    }

    private static void ints(byte[] source, int[] order, int from, int count, byte[] target) {
        for (int i = 0; i < count; i++) {
            Bytes.putInt(target, i * 4, Bytes.getInt(source, order[from + i] * 4));
        }
    }

    private static void shorts(byte[] source, int[] order, int from, int count, byte[] target) {
        for (int i = 0; i < count; i++) {
            Bytes.putShort(target, i * 2, Bytes.getShort(source, order[from + i] * 2));
        }
    }

    private static void bytes(byte[] source, int[] order, int from, int count, byte[] target) {
        for (int i = 0; i < count; i++) {
            target[i] = source[order[from + i]];
        }
    }

    private BytesData strings(int from, int count, byte @Nullable [] validity) {
        if (starts.length < count) {
            starts = new int[count];
        }
        int[] ends = new int[count + 1];
        locate(offsets, order, from, count, starts, ends);
        byte[] target = arrays.take(ends[count]);
        copy(values, starts, ends, count, target);
        return new BytesData(ends, target, validity, 0, count);
    }

    private static void locate(int[] offsets, int[] order, int from, int count, int[] starts, int[] ends) {
        int total = 0;
        for (int i = 0; i < count; i++) {
            int row = order[from + i];
            int start = offsets[row];
            starts[i] = start;
            total += offsets[row + 1] - start;
            ends[i + 1] = total;
        }
    }

    private static void copy(byte[] source, int[] starts, int[] ends, int count, byte[] target) {
        for (int i = 0; i < count; i++) {
            Bytes.append(source, starts[i], target, ends[i], ends[i + 1] - ends[i]);
        }
    }
}
