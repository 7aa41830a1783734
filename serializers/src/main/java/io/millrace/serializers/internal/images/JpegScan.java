package io.millrace.serializers.internal.images;

import java.util.ArrayList;
import java.util.List;

/** One pass over the blocks of some components, which gives all their coefficients or some bits of some. */
final class JpegScan {
    /** Coefficients by zigzag position: their bits from {@code lowBit} up, or when refining that bit alone. */
    record Band(int first, int last, int lowBit, boolean refines) {}

    /** Decodes one component's blocks, in the order of the scan. */
    interface Blocks {
        void decode(int row, int column);

        /** Forgets what blocks inherit from those before. */
        void restart();
    }

    private final JpegFrame frame;
    private final JpegSegments segments;
    private final JpegBits bits;
    private final JpegPlane[] planes;
    private final Blocks[] blocks;

    /** Reads the scan's header. */
    JpegScan(
            JpegFrame frame,
            List<JpegPlane> all,
            JpegSegments segments,
            JpegTables tables,
            JpegBits bits,
            JpegTransform transform) {
        this.frame = frame;
        this.segments = segments;
        this.bits = bits;
        planes = new JpegPlane[segments.readByte()];
        if (planes.length == 0) {
            throw JpegSegments.damaged("a scan has no components");
        }
        int[] selectors = new int[planes.length];
        List<JpegPlane> unused = new ArrayList<>(all);
        for (int i = 0; i < planes.length; i++) {
            planes[i] = take(unused, segments.readByte());
            selectors[i] = segments.readByte();
        }
        Band band = frame.progressive() ? readBand(segments, planes.length) : new Band(0, 63, 0, false);
        blocks = new Blocks[planes.length];
        for (int i = 0; i < planes.length; i++) {
            planes[i].beginScan(band, tables);
            int dc = selectors[i] >> 4;
            int ac = selectors[i] & 15;
            if (frame.progressive()) {
                JpegHuffman table = tables.huffman(band.first() > 0, band.first() > 0 ? ac : band.refines() ? 0 : dc);
                blocks[i] = new JpegProgressiveBlocks(planes[i], band, bits, table);
            } else {
                blocks[i] = new JpegBaselineBlocks(
                        planes[i], bits, tables.huffman(false, dc), tables.huffman(true, ac), transform);
            }
        }
    }

    /** The interval counts the coded units between restart markers, and is 0 if there are none. */
    void decode(int interval) {
        boolean interleaved = planes.length > 1;
        int rows = interleaved ? frame.unitsDown() : planes[0].blocksDown();
        int columns = interleaved ? frame.unitsAcross() : planes[0].blocksAcross();
        int units = rows * columns;
        int length = interval == 0 ? units : interval;
        for (int first = 0; first < units; first += length) {
            if (first > 0 && segments.nextMarker() != JpegSegments.FIRST_RESTART + (first / length - 1) % 8) {
                throw JpegSegments.damaged("a restart marker is missing");
            }
            bits.load(segments);
            for (Blocks each : blocks) {
                each.restart();
            }
            for (int unit = first, end = Math.min(first + length, units); unit < end; unit++) {
                decodeUnit(unit / columns, unit % columns);
            }
            bits.checkEnd();
        }
    }

    private void decodeUnit(int row, int column) {
        for (int i = 0; i < planes.length; i++) {
            int across = planes.length == 1 ? 1 : planes[i].component.across();
            int down = planes.length == 1 ? 1 : planes[i].component.down();
            for (int block = 0, y = 0, x = 0; block < across * down; block++) {
                blocks[i].decode(row * down + y, column * across + x);
                bits.checkWithinData();
                if (++x == across) {
                    x = 0;
                    y++;
                }
            }
        }
    }

    /** Some writers give all components one id, and then mean them in order. */
    private static JpegPlane take(List<JpegPlane> unused, int id) {
        for (int i = 0; i < unused.size(); i++) {
            if (unused.get(i).component.id() == id) {
                return unused.remove(i);
            }
        }
        throw JpegSegments.damaged("a scan names the unknown component " + id);
    }

    private static Band readBand(JpegSegments segments, int components) {
        int first = segments.readByte();
        int last = segments.readByte();
        int approximation = segments.readByte();
        int highBit = approximation >> 4;
        int lowBit = approximation & 15;
        boolean valid = first == 0 ? last == 0 : first <= last && last < 64 && components == 1;
        if (!valid || lowBit > 13 || (highBit != 0 && highBit != lowBit + 1)) {
            throw JpegSegments.damaged("a progressive scan has an impossible range");
        }
        return new Band(first, last, lowBit, highBit != 0);
    }
}
