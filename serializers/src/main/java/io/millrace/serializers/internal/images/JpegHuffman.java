package io.millrace.serializers.internal.images;

import java.util.Arrays;

/** A Huffman table. What it finds is packed in an int, whose parts the static methods give. */
final class JpegHuffman {
    private static final int QUICK_BITS = 10;

    private final int[] quick = new int[1 << QUICK_BITS];

    /** By length: the first code that is too large, and what to add to a code to index the symbols. */
    private final int[] limits = new int[17];

    private final int[] offsets = new int[17];
    private final short[] symbols;

    /** The counts are those of the codes of 1 bit, 2 bits and so on. */
    JpegHuffman(short[] counts, short[] symbols) {
        this.symbols = symbols;
        int code = 0;
        int index = 0;
        for (int length = 1; length <= counts.length; length++, code <<= 1) {
            offsets[length] = index - code;
            limits[length] = code + counts[length - 1];
            if (limits[length] > 1 << length) {
                throw JpegSegments.damaged("a Huffman table has more codes than there can be");
            }
            for (; code < limits[length]; code++, index++) {
                if (length <= QUICK_BITS) {
                    enter(code << (QUICK_BITS - length), entry(symbols[index], length));
                }
            }
        }
    }

    /** Decodes the code in the highest bits. */
    int find(long bits) {
        int entry = findShort(bits);
        return entry != 0 ? entry : findLong(bits);
    }

    /** As {@link #find}, but 0 for a long code. */
    int findShort(long bits) {
        return quick[(int) (bits >>> (64 - QUICK_BITS))];
    }

    /** The bits of the code and of the value behind it. */
    static int totalBits(int entry) {
        return entry & 63;
    }

    static int valueBits(int entry) {
        return entry >> 12 & 15;
    }

    /** The zeros before the value. */
    static int run(int entry) {
        return entry >> 8 & 15;
    }

    /** The value behind the code, if both are short enough for the table to hold it; else 0. */
    static int shortValue(int entry) {
        return entry >> 16;
    }

    /** The value behind the code, if it has any bits. One that begins with 0 is negative, and stored inverted. */
    static int value(int entry, long bits) {
        long rest = bits << (totalBits(entry) - valueBits(entry));
        long negative = ~rest >> 63;
        return (int) ((((rest ^ negative) >>> -valueBits(entry)) ^ negative) - negative);
    }

    private void enter(int first, int entry) {
        boolean withValue = valueBits(entry) > 0 && totalBits(entry) <= QUICK_BITS;
        int end = first + (1 << (QUICK_BITS - totalBits(entry) + valueBits(entry)));
        int step = withValue ? 1 << (QUICK_BITS - totalBits(entry)) : end - first;
        for (int i = first; i < end; i += step) {
            Arrays.fill(
                    quick, i, i + step, withValue ? entry | value(entry, (long) i << (64 - QUICK_BITS)) << 16 : entry);
        }
    }

    private int findLong(long bits) {
        for (int length = QUICK_BITS + 1; length <= 16; length++) {
            int code = (int) (bits >>> (64 - length));
            if (code < limits[length]) {
                return entry(symbols[code + offsets[length]], length);
            }
        }
        throw JpegSegments.damaged("its pixels hold a code that is not in its Huffman table");
    }

    private static int entry(int symbol, int length) {
        return (symbol & 15) << 12 | (symbol >> 4) << 8 | (length + (symbol & 15));
    }
}
