package io.millrace.serializers.internal.encodings;

import io.millrace.tensors.internal.layout.Bytes;

/** Unpacks numbers stored low bit first. The source must have {@code ReaderMemory.SLACK} bytes to spare. */
final class BitUnpacker {
    private BitUnpacker() {}

    /** Unpacks {@code count} numbers of 1 to 32 bits. */
    static void unpack(byte[] source, long firstBit, int width, int[] target, int at, int count) {
        long mask = (1L << width) - 1;
        long bit = firstBit;
        int i = at;
        int end = at + count;
        // One load yields at least 57 bits.
        if (width <= 14) {
            for (; i <= end - 4; i += 4, bit += 4L * width) {
                long word = load(source, bit);
                target[i] = (int) (word & mask);
                target[i + 1] = (int) ((word >>>= width) & mask);
                target[i + 2] = (int) ((word >>>= width) & mask);
                target[i + 3] = (int) ((word >>> width) & mask);
            }
        } else if (width <= 28) {
            for (; i <= end - 2; i += 2, bit += 2L * width) {
                long word = load(source, bit);
                target[i] = (int) (word & mask);
                target[i + 1] = (int) ((word >>> width) & mask);
            }
        }
        for (; i < end; i++, bit += width) {
            target[i] = (int) (load(source, bit) & mask);
        }
    }

    /** As {@link #unpack}, with each number replaced by its entry of the dictionary. */
    static void lookUp(byte[] source, long firstBit, int width, int[] dictionary, int[] target, int at, int count) {
        int mask = (int) ((1L << width) - 1);
        long bit = firstBit;
        int i = at;
        int end = at + count;
        if (width <= 7) {
            for (; i <= end - 8; i += 8, bit += 8L * width) {
                long word = load(source, bit);
                for (int k = 0; k < 8; k++, word >>>= width) {
                    target[i + k] = dictionary[(int) word & mask];
                }
            }
        } else if (width <= 19) {
            int groups = count / 8;
            lookUpGroups(source, bit, width, dictionary, target, i, groups);
            i += 8 * groups;
            bit += 8L * groups * width;
        }
        for (; i < end; i++, bit += width) {
            target[i] = dictionary[(int) load(source, bit) & mask];
        }
    }

    /** Eight numbers take whole bytes, so the three words that hold them lie alike in every such group. */
    private static void lookUpGroups(
            byte[] source, long firstBit, int width, int[] dictionary, int[] target, int at, int groups) {
        int mask = (1 << width) - 1;
        int first = (int) (firstBit & 7);
        int second = first + 3 * width;
        int third = first + 6 * width;
        for (int i = at, end = at + 8 * groups, from = (int) (firstBit >>> 3); i < end; i += 8, from += width) {
            long a = Bytes.getLong(source, from) >>> first;
            long b = Bytes.getLong(source, from + (second >> 3)) >>> (second & 7);
            long c = Bytes.getLong(source, from + (third >> 3)) >>> (third & 7);
            target[i] = dictionary[(int) a & mask];
            target[i + 1] = dictionary[(int) (a >>>= width) & mask];
            target[i + 2] = dictionary[(int) (a >>> width) & mask];
            target[i + 3] = dictionary[(int) b & mask];
            target[i + 4] = dictionary[(int) (b >>>= width) & mask];
            target[i + 5] = dictionary[(int) (b >>> width) & mask];
            target[i + 6] = dictionary[(int) c & mask];
            target[i + 7] = dictionary[(int) (c >>> width) & mask];
        }
    }

    /** One number of 1 to 64 bits. */
    static long unpackLong(byte[] source, long bit, int width) {
        long word = load(source, bit);
        int shift = (int) (bit & 7);
        if (width + shift > 64) {
            word |= (long) source[(int) (bit >>> 3) + 8] << (64 - shift);
        }
        return word & (-1L >>> (64 - width));
    }

    /** At least 57 bits, starting with the given one. */
    static long load(byte[] source, long bit) {
        return Bytes.getLong(source, (int) (bit >>> 3)) >>> (bit & 7);
    }
}
