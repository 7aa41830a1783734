package io.millrace.serializers.internal.images;

/** Decodes blocks that one scan holds whole. */
final class JpegBaselineBlocks implements JpegScan.Blocks {
    private final JpegPlane plane;
    private final JpegBits bits;
    private final JpegHuffman dcTable;
    private final JpegHuffman acTable;
    private final JpegTransform transform;
    private int dc;

    JpegBaselineBlocks(
            JpegPlane plane, JpegBits bits, JpegHuffman dcTable, JpegHuffman acTable, JpegTransform transform) {
        this.plane = plane;
        this.bits = bits;
        this.dcTable = dcTable;
        this.acTable = acTable;
        this.transform = transform;
    }

    @Override
    public void decode(int row, int column) {
        dc += bits.readDifference(dcTable);
        transform.set(0, dc * plane.steps[0]);
        readAc();
        transform.endBlock(plane, row, column);
    }

    @Override
    public void restart() {
        dc = 0;
    }

    private void readAc() {
        int k = readShortCodes(1);
        while (k < 64) {
            long next = bits.peek();
            int entry = acTable.find(next);
            bits.skip(JpegHuffman.totalBits(entry));
            k += JpegHuffman.run(entry);
            if (JpegHuffman.valueBits(entry) != 0) {
                if (k > 63) {
                    throw JpegSegments.damaged("a block has more than 64 coefficients");
                }
                transform.set(k, JpegHuffman.value(entry, next) * plane.steps[k]);
            } else if (JpegHuffman.run(entry) != 15) {
                return;
            }
            k = readShortCodes(k + 1);
        }
    }

    /** Reads coefficients for as long as one look-up gives each, which is most of them. Returns the next position. */
    private int readShortCodes(int k) {
        int[] steps = plane.steps;
        long position = bits.position();
        int entry = acTable.findShort(bits.peek(position));
        while (JpegHuffman.shortValue(entry) != 0) {
            int at = k + JpegHuffman.run(entry);
            if (at >= steps.length) {
                break;
            }
            transform.set(at, JpegHuffman.shortValue(entry) * steps[at]);
            k = at + 1;
            // Loading from before this code, and shifting it out, spares the load a wait for the code's length.
            long next = bits.peek(position) << JpegHuffman.totalBits(entry);
            position += JpegHuffman.totalBits(entry);
            entry = acTable.findShort(next);
        }
        bits.moveTo(position);
        return k;
    }
}
