package io.millrace.serializers.internal.images;

/** Decodes blocks that one scan holds whole, straight to samples. */
final class JpegBaselineBlocks implements JpegScan.Blocks {
    /** After this many of the 57 bits at hand, the longest code and value may no longer fit. */
    private static final int MOST_USED = 57 - 16 - 15;

    private final JpegPlane plane;
    private final JpegBits bits;
    private final JpegHuffman dcTable;
    private final JpegHuffman acTable;
    private final JpegBlock block = new JpegBlock();
    private int dc;

    JpegBaselineBlocks(JpegPlane plane, JpegBits bits, JpegHuffman dcTable, JpegHuffman acTable) {
        this.plane = plane;
        this.bits = bits;
        this.dcTable = dcTable;
        this.acTable = acTable;
    }

    @Override
    public void decode(int row, int column) {
        dc += bits.readDifference(dcTable);
        block.add(0, dc, plane.factors);
        readAc();
        block.writeTo(plane.samples, plane.samplesAt(row, column), plane.stride);
    }

    @Override
    public void restart() {
        dc = 0;
    }

    private void readAc() {
        long[] factors = plane.factors;
        for (int k = 1; k < 64; k++) {
            long next = bits.peek();
            int entry = acTable.find(next);
            bits.skip(JpegHuffman.totalBits(entry));
            k += JpegHuffman.run(entry);
            if (JpegHuffman.valueBits(entry) != 0) {
                if (k > 63) {
                    throw JpegSegments.damaged("a block has more than 64 coefficients");
                }
                block.add(k, JpegHuffman.value(entry, next), factors);
            } else if (JpegHuffman.run(entry) != 15) {
                return;
            }
        }
    }
}
