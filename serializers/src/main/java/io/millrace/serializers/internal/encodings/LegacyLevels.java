package io.millrace.serializers.internal.encodings;

import io.millrace.serializers.internal.io.ByteCursor;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.internal.layout.Bytes;

/** The deprecated BIT_PACKED encoding of levels, which packs from the high bit down and has no header. */
public final class LegacyLevels {
    private LegacyLevels() {}

    /** Consumes the levels, and returns them as one bit-packed run of the hybrid encoding. */
    public static ByteCursor toHybrid(ByteCursor page, int width, int count) {
        long bits = (long) count * width;
        long start = 8L * page.take((bits + 7) / 8);
        long groups = (count + 7L) / 8;
        byte[] run = new byte[Bytes.arrayLength(5 + groups * width + ReaderMemory.SLACK)];
        long header = groups << 1 | 1;
        for (int i = 0; i < 5; i++) {
            run[i] = (byte) (((header >>> (7 * i)) & 0x7F) | (i < 4 ? 0x80 : 0));
        }
        for (long bit = 0; bit < bits; bit++) {
            long source = start + bit;
            int value = (page.bytes()[(int) (source >>> 3)] >>> (7 - (source & 7))) & 1;
            long target = bit - bit % width + (width - 1 - bit % width);
            run[5 + (int) (target >>> 3)] |= (byte) (value << (target & 7));
        }
        return new ByteCursor(run, 0, run.length - ReaderMemory.SLACK);
    }
}
