package io.millrace.tensors.internal.gather;

import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;

/**
 * Reorders a column of numbers that is spread over many batches. Fetching each value from its own batch would miss the
 * cache on most, so they go through one scratch array, in {@link TwoPasses}.
 */
final class NarrowGather {
    private static final long MOST_BYTES = 32 << 20;

    private final int[] order;
    private final int[] bounds;
    private final OutputArrays arrays;
    private final CacheWarmer warmer = new CacheWarmer();
    private byte[] scratch = Bytes.EMPTY;
    private byte[] picked = Bytes.EMPTY;

    /** Output {@code i} takes the rows {@code order[bounds[i]]} up to {@code order[bounds[i + 1]]}. */
    NarrowGather(int[] order, int[] bounds, OutputArrays arrays) {
        this.arrays = arrays;
        this.order = order;
        this.bounds = bounds;
    }

    boolean suits(ColumnData[] sources) {
        return sources[0] instanceof FixedData fixed
                && Integer.bitCount(fixed.width()) == 1
                && fixed.width() <= 8
                && (long) fixed.width() * order.length <= MOST_BYTES;
    }

    ColumnData[] reorder(ColumnData[] sources, TwoPasses passes) {
        int width = ((FixedData) sources[0]).width();
        if (scratch.length < width * passes.length()) {
            scratch = new byte[width * passes.length()];
        }
        int[] places = width >= 4 ? passes.places() : null;
        int row = 0;
        for (ColumnData source : sources) {
            FixedData fixed = (FixedData) source;
            if (places == null) {
                System.arraycopy(fixed.values(), fixed.position(0), scratch, row * width, fixed.length() * width);
            } else if (width == 8) {
                dealLongs(fixed.values(), fixed.position(0), places, row, fixed.length(), scratch);
            } else {
                dealInts(fixed.values(), fixed.position(0), places, row, fixed.length(), scratch);
            }
            row += fixed.length();
        }
        ValidityGather validity = new ValidityGather(sources, order);
        ColumnData[] outputs = new ColumnData[bounds.length - 1];
        for (int i = 0; i < outputs.length; i++) {
            int count = bounds[i + 1] - bounds[i];
            if (places != null) {
                warmer.warm(scratch, width * TwoPasses.partStart(bounds, i), width * count);
            }
            byte[] values = pick(width, places == null ? order : passes.picks(), bounds[i], count);
            outputs[i] = new FixedData(width, values, validity.of(bounds[i], count), 0, count);
        }
        return outputs;
    }

    private static void dealLongs(byte[] source, int from, int[] places, int row, int count, byte[] target) {
        for (int i = 0; i < count; i++) {
            Bytes.putLong(target, places[row + i] * 8, Bytes.getLong(source, from + i * 8));
        }
    }

    private static void dealInts(byte[] source, int from, int[] places, int row, int count, byte[] target) {
        for (int i = 0; i < count; i++) {
            Bytes.putInt(target, places[row + i] * 4, Bytes.getInt(source, from + i * 4));
        }
    }

    private byte[] pick(int width, int[] picks, int from, int count) {
        if (picked.length < count * width) {
            picked = new byte[count * width];
        }
        switch (width) {
            case 8 -> longs(scratch, picks, from, count, picked);
            case 4 -> ints(scratch, picks, from, count, picked);
            case 2 -> shorts(scratch, picks, from, count, picked);
            default -> bytes(scratch, picks, from, count, picked);
        }
        return arrays.copyOf(picked, count * width);
    }

    private static void longs(byte[] source, int[] picks, int from, int count, byte[] target) {
        for (int i = 0; i < count; i++) {
            Bytes.putLong(target, i * 8, Bytes.getLong(source, picks[from + i] * 8));
        }
    }

    private static void ints(byte[] source, int[] picks, int from, int count, byte[] target) {
        for (int i = 0; i < count; i++) {
            Bytes.putInt(target, i * 4, Bytes.getInt(source, picks[from + i] * 4));
        }
    }

    private static void shorts(byte[] source, int[] picks, int from, int count, byte[] target) {
        for (int i = 0; i < count; i++) {
            Bytes.putShort(target, i * 2, Bytes.getShort(source, picks[from + i] * 2));
        }
    }

    private static void bytes(byte[] source, int[] picks, int from, int count, byte[] target) {
        for (int i = 0; i < count; i++) {
            target[i] = source[picks[from + i]];
        }
    }
}
