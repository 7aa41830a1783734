package io.millrace.serializers.internal.encodings;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ByteCursor;

/**
 * DELTA_BINARY_PACKED numbers: a first value, then blocks of differences. A block stores its least difference and a
 * width for each of its miniblocks, which hold what each difference exceeds the least by. Sums wrap around.
 */
final class DeltaStream {
    private final ByteCursor input;
    private final int miniblocks;
    private final int miniblockSize;
    private final long count;

    private long left;
    private long value;
    private long leastDelta;
    private int widthsAt;
    private int miniblock;
    private int width;
    private int miniblockLeft;
    private long bit;

    /** Reads the header. The cursor moves on as values are read. */
    DeltaStream(ByteCursor input) {
        this.input = input;
        long blockSize = input.readVarint();
        long parts = input.readVarint();
        count = input.readVarint();
        value = input.readZigZag();
        if (blockSize <= 0
                || blockSize > Integer.MAX_VALUE
                || parts <= 0
                || parts > blockSize
                || blockSize % (8 * parts) != 0
                || count < 0) {
            throw BadDataException.damaged(
                    "a page claims " + count + " deltas in blocks of " + blockSize + " with " + parts + " parts");
        }
        miniblocks = (int) parts;
        miniblockSize = (int) (blockSize / parts);
        miniblock = miniblocks;
        left = count;
    }

    /** Moves the cursor past one stream, and returns a cursor from which to read that stream. */
    static ByteCursor cut(ByteCursor input) {
        ByteCursor start = input.duplicate();
        DeltaStream stream = new DeltaStream(input);
        for (long deltas = stream.count - 1; deltas > 0; deltas -= stream.miniblockSize) {
            stream.nextMiniblock(deltas);
        }
        return start;
    }

    long count() {
        return count;
    }

    long next() {
        if (left == 0) {
            throw BadDataException.damaged("a page has fewer values than it claims");
        } else if (left == count) {
            left--;
            return value;
        } else if (miniblockLeft == 0) {
            nextMiniblock(left);
        }
        left--;
        miniblockLeft--;
        value += leastDelta + (width == 0 ? 0 : BitUnpacker.unpackLong(input.bytes(), bit, width));
        bit += width;
        return value;
    }

    /** The next number as the length of something. */
    int nextLength() {
        int length = (int) next();
        if (length < 0) {
            throw BadDataException.damaged("a value claims a length of " + length);
        }
        return length;
    }

    private void nextMiniblock(long wanted) {
        if (miniblock == miniblocks) {
            leastDelta = input.readZigZag();
            widthsAt = input.take(miniblocks);
            miniblock = 0;
        }
        width = input.bytes()[widthsAt + miniblock++] & 0xFF;
        if (width > 64) {
            throw BadDataException.damaged("a page claims deltas of " + width + " bits");
        }
        // The last miniblock should be padded to its full size, but need not be if the page ends with it.
        long needed = (Math.min(wanted, miniblockSize) * width + 7) / 8;
        bit = 8L * input.take(Math.max(needed, Math.min((long) miniblockSize * width / 8, input.remaining())));
        miniblockLeft = miniblockSize;
    }
}
