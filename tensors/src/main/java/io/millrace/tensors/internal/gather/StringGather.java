package io.millrace.tensors.internal.gather;

import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reorders a column of mostly short strings, in {@link TwoPasses}. In the scratch array each takes two words, so
 * that one look finds it whole: up to 15 bytes, and its length in the last. A longer one stays where it is, and its words
 * hold its source, start and length, and a sign.
 */
final class StringGather {
    private static final int SLOT_BYTES = 16;
    private static final int LONGEST_INLINE = SLOT_BYTES - 1;
    private static final int LENGTH_SHIFT = 56;
    /** The most that an average row may take, with its offset. */
    private static final int WIDEST = 32;

    private static final int MOST_ROWS = 1 << 20;

    private final int[] order;
    private final int[] bounds;
    private final OutputArrays arrays;
    private final CacheWarmer warmer = new CacheWarmer();
    private long[] slots = new long[0];
    private byte[] picked = Bytes.EMPTY;

    /** Output {@code i} takes the rows {@code order[bounds[i]]} up to {@code order[bounds[i + 1]]}. */
    StringGather(int[] order, int[] bounds, OutputArrays arrays) {
        this.arrays = arrays;
        this.order = order;
        this.bounds = bounds;
    }

    boolean suits(ColumnData[] sources) {
        if (!(sources[0] instanceof BytesData) || order.length > MOST_ROWS) {
            return false;
        }
        long size = 0;
        for (ColumnData source : sources) {
            size += source.sizeInBytes();
        }
        return size <= (long) WIDEST * order.length;
    }

    ColumnData[] reorder(ColumnData[] sources, TwoPasses passes) {
        if (slots.length < 2 * passes.length()) {
            slots = new long[2 * passes.length()];
        }
        byte[][] values = new byte[sources.length][];
        for (int i = 0, row = 0; i < sources.length; row += sources[i++].length()) {
            values[i] = ((BytesData) sources[i]).values();
            deal((BytesData) sources[i], i, passes.places(), row, slots);
        }
        ValidityGather validity = new ValidityGather(sources, order);
        ColumnData[] outputs = new ColumnData[bounds.length - 1];
        for (int i = 0; i < outputs.length; i++) {
            int count = bounds[i + 1] - bounds[i];
            if (passes.places() != null) {
                warmer.warm(slots, 2 * TwoPasses.partStart(bounds, i), 2 * count);
            }
            int[] offsets = pick(passes.picks(), bounds[i], count, values);
            byte[] target = arrays.copyOf(picked, offsets[count]);
            outputs[i] = new BytesData(offsets, target, validity.of(bounds[i], count), 0, count);
        }
        return outputs;
    }

    private static void deal(BytesData source, int index, int @Nullable [] places, int firstRow, long[] slots) {
        byte[] values = source.values();
        int[] offsets = source.offsets();
        int first = source.offset();
        for (int i = 0, rows = source.length(); i < rows; i++) {
            int start = offsets[first + i];
            long length = (long) offsets[first + i + 1] - start;
            int slot = 2 * (places == null ? firstRow + i : places[firstRow + i]);
            if (length <= LONGEST_INLINE && start < values.length - LONGEST_INLINE) {
                slots[slot] = Bytes.getLong(values, start);
                slots[slot + 1] = Bytes.getLong(values, start + 8) << 8 >>> 8 | length << LENGTH_SHIFT;
            } else {
                slots[slot] = (long) index << 32 | start;
                slots[slot + 1] = Long.MIN_VALUE | length;
            }
        }
    }

    /** Joins some strings in {@link #picked}, and returns their offsets. Each overwrites what the last wrote beyond its end. */
    private int[] pick(int[] picks, int from, int count, byte[][] values) {
        int[] offsets = new int[count + 1];
        long[] words = slots;
        byte[] target = room(SLOT_BYTES * count);
        int at = 0;
        for (int i = 0; i < count; i++) {
            int slot = 2 * picks[from + i];
            long first = words[slot];
            long last = words[slot + 1];
            if (last >= 0) {
                Bytes.putLong(target, at, first);
                Bytes.putLong(target, at + 8, last);
                at += (int) (last >>> LENGTH_SHIFT);
            } else {
                target = room(at + (int) last + SLOT_BYTES * (count - i));
                System.arraycopy(values[(int) (first >>> 32)], (int) first, target, at, (int) last);
                at += (int) last;
            }
            offsets[i + 1] = at;
        }
        return offsets;
    }

    private byte[] room(int length) {
        if (picked.length < length) {
            picked = Arrays.copyOf(picked, length + length / 4);
        }
        return picked;
    }
}
