package io.millrace.serializers.internal.images;

import javax.imageio.plugins.jpeg.JPEGHuffmanTable;
import org.jspecify.annotations.Nullable;

/** The quantization and Huffman tables in force. Any may be replaced between scans. */
final class JpegTables {
    private final int[] @Nullable [] quantization = new int[4][];

    /** Four for DC coefficients, then four for AC. */
    private final @Nullable JpegHuffman[] huffman = new JpegHuffman[8];

    void readQuantization(JpegSegments segments) {
        while (segments.remaining() > 0) {
            int kind = segments.readByte();
            int[] steps = new int[64];
            for (int k = 0; k < 64; k++) {
                steps[k] = kind > 15 ? segments.readShort() : segments.readByte();
            }
            quantization[checked(kind & 15)] = steps;
        }
    }

    void readHuffman(JpegSegments segments) {
        while (segments.remaining() > 16) {
            int kind = segments.readByte();
            short[] counts = new short[16];
            int total = 0;
            for (int i = 0; i < counts.length; i++) {
                counts[i] = (short) segments.readByte();
                total += counts[i];
            }
            short[] symbols = new short[total];
            for (int i = 0; i < total; i++) {
                symbols[i] = (short) segments.readByte();
            }
            huffman[checked(kind & ~16) + (kind > 15 ? 4 : 0)] = new JpegHuffman(counts, symbols);
        }
    }

    /** In zigzag order. */
    int[] quantization(int number) {
        int[] steps = quantization[checked(number)];
        if (steps == null) {
            throw JpegSegments.damaged("it lacks a quantization table");
        }
        return steps;
    }

    JpegHuffman huffman(boolean ac, int number) {
        int slot = checked(number) + (ac ? 4 : 0);
        JpegHuffman table = huffman[slot];
        if (table == null) {
            // Frames of Motion JPEG leave out their tables, and mean those of the standard's annex K.
            JPEGHuffmanTable standard = switch (slot) {
                case 0 -> JPEGHuffmanTable.StdDCLuminance;
                case 1 -> JPEGHuffmanTable.StdDCChrominance;
                case 4 -> JPEGHuffmanTable.StdACLuminance;
                case 5 -> JPEGHuffmanTable.StdACChrominance;
                default -> throw JpegSegments.damaged("it lacks a Huffman table");
            };
            table = new JpegHuffman(standard.getLengths(), standard.getValues());
            huffman[slot] = table;
        }
        return table;
    }

    private static int checked(int number) {
        if (number > 3) {
            throw JpegSegments.damaged("it names the table " + number);
        }
        return number;
    }
}
