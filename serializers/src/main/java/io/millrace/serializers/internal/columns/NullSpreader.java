package io.millrace.serializers.internal.columns;

import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import java.util.Arrays;

/** Gives each null its place among values that were decoded without gaps. */
final class NullSpreader {
    private NullSpreader() {}

    static ColumnData spread(ColumnData dense, byte[] validity, int slots, ReaderMemory memory) {
        if (dense instanceof BytesData bytes) {
            int[] source = bytes.offsets();
            int[] offsets = memory.grow(new int[0], slots + 1L);
            int value = 0;
            for (int slot = 0; slot < slots; slot++) {
                value += (validity[slot >>> 3] >>> (slot & 7)) & 1;
                offsets[slot + 1] = source[value];
            }
            return new BytesData(offsets, bytes.values(), validity, 0, slots);
        }
        FixedData fixed = (FixedData) dense;
        byte[] target = memory.grow(Bytes.EMPTY, (long) slots * fixed.width());
        copyRuns(fixed.values(), fixed.width(), Arrays.copyOf(validity, (validity.length + 7) & ~7), target);
        return new FixedData(fixed.width(), target, validity, 0, slots);
    }

    /** Copies each run of values within a word of the bitmap at once. */
    private static void copyRuns(byte[] source, int width, byte[] validity, byte[] target) {
        int from = 0;
        for (int index = 0; index < validity.length; index += 8) {
            long word = Bytes.getLong(validity, index);
            while (word != 0) {
                int first = Long.numberOfTrailingZeros(word);
                long carried = word + (1L << first);
                int length = (Long.numberOfTrailingZeros(carried) - first) * width;
                System.arraycopy(source, from, target, (8 * index + first) * width, length);
                from += length;
                word &= carried;
            }
        }
    }
}
