package io.millrace.serializers.internal.images;

import io.millrace.tensors.internal.layout.Bytes;
import java.util.Arrays;

/** The coded data between two markers, bit by bit. */
final class JpegBits {
    /** More than one block can consume, so that the end need only be checked between blocks. */
    private static final int OVERRUN = 512;

    private final byte[] data;
    private long position;
    private long end;

    JpegBits(JpegSegments segments, Workspace workspace) {
        data = workspace.bounded((long) segments.bytesAfterSegment() + OVERRUN, "its coded data");
    }

    void load(JpegSegments segments) {
        int length = segments.readCodedData(data);
        // Zeros are always a valid code, so data that ends early is reported as that.
        Arrays.fill(data, length, length + OVERRUN, (byte) 0);
        position = 0;
        end = 8L * length;
    }

    /** At least the next 57 bits, from the highest down. */
    long peek() {
        return peek(position);
    }

    /** For a loop that keeps the position in a register. */
    long peek(long at) {
        return Long.reverseBytes(Bytes.getLong(data, (int) (at >>> 3))) << (at & 7);
    }

    long position() {
        return position;
    }

    void moveTo(long at) {
        position = at;
    }

    void skip(int count) {
        position += count;
    }

    int read(int count) {
        int value = (int) (peek() >>> 1 >>> (63 - count));
        position += count;
        return value;
    }

    /** A block's DC coefficient, less that of the block before. */
    int readDifference(JpegHuffman table) {
        long next = peek();
        int entry = table.find(next);
        if (JpegHuffman.run(entry) != 0) {
            throw JpegSegments.damaged("a Huffman table holds a symbol of the wrong kind");
        }
        position += JpegHuffman.totalBits(entry);
        return JpegHuffman.valueBits(entry) == 0 ? 0 : JpegHuffman.value(entry, next);
    }

    void checkWithinData() {
        if (position > end) {
            throw JpegSegments.damaged("its coded data ends before its pixels do");
        }
    }

    /**
     * Some cameras leave bytes behind the last block, and so does a decoder that damage has thrown off. Only the former
     * stops where the padding of a byte begins.
     */
    void checkEnd() {
        int padding = (int) (-position & 7);
        int value = read(padding);
        if (position < end && value != 0 && value != (1 << padding) - 1) {
            throw JpegSegments.damaged("its pixels end before its coded data does");
        }
    }
}
