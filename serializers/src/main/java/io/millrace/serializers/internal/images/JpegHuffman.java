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
                    int spare = QUICK_BITS - length;
                    Arrays.fill(quick, code << spare, (code + 1) << spare, entry(symbols[index], length));
                }
            }
        }
    }

    /** Decodes the code in the highest bits. */
    int find(long bits) {
        int entry = quick[(int) (bits >>> (64 - QUICK_BITS))];
        return entry != 0 ? entry : findLong(bits);
    }

    /** The bits of the code and of the value behind it. */
    static int totalBits(int entry) {
        return entry & 63;
    }

    static int codeBits(int entry) {
        return entry >> 8 & 63;
    }

    static int valueBits(int entry) {
        return entry >> 16 & 15;
    }

    /** The zeros before the value. */
    static int run(int entry) {
        return entry >>> 24;
    }

    /** The value behind the code, if it has any bits. One that begins with 0 is negative, and stored inverted. */
    static int value(int entry, long bits) {
        long rest = bits << codeBits(entry);
        long negative = ~rest >> 63;
        return (int) ((((rest ^ negative) >>> -valueBits(entry)) ^ negative) - negative);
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
        return (symbol >> 4) << 24 | (symbol & 15) << 16 | length << 8 | (length + (symbol & 15));
    }
}
