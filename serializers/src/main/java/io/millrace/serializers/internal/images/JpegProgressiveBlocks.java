package io.millrace.serializers.internal.images;

import io.millrace.tensors.internal.layout.Bytes;

/** Adds one scan's bits to the coefficients of a progressive image, by annex G of ITU-T T.81. */
final class JpegProgressiveBlocks implements JpegScan.Blocks {
    private final JpegPlane plane;
    private final byte[] coefficients;
    private final JpegScan.Band band;
    private final JpegBits bits;
    private final JpegHuffman table;
    private int dc;

    /** The blocks, from the present one on, in which no further coefficient becomes nonzero. */
    private int endedBlocks;

    JpegProgressiveBlocks(JpegPlane plane, JpegScan.Band band, JpegBits bits, JpegHuffman table) {
        this.plane = plane;
        this.band = band;
        this.bits = bits;
        this.table = table;
        coefficients = plane.coefficients;
    }

    @Override
    public void decode(int row, int column) {
        int at = plane.coefficientsAt(row, column);
        if (band.first() > 0) {
            if (band.refines()) {
                refineAc(at);
            } else {
                beginAc(at);
            }
            endedBlocks = Math.max(endedBlocks - 1, 0);
        } else if (band.refines()) {
            put(at, 0, get(at, 0) | bits.read(1) << band.lowBit());
        } else {
            dc += bits.readDifference(table);
            put(at, 0, dc << band.lowBit());
        }
    }

    @Override
    public void restart() {
        dc = 0;
        endedBlocks = 0;
    }

    private void beginAc(int at) {
        for (int k = band.first(); k <= band.last() && endedBlocks == 0; k++) {
            long next = bits.peek();
            int entry = table.find(next);
            bits.skip(JpegHuffman.totalBits(entry));
            int run = JpegHuffman.run(entry);
            k += run;
            if (JpegHuffman.valueBits(entry) != 0) {
                putNew(at, k, JpegHuffman.value(entry, next));
            } else if (run != 15) {
                endedBlocks = (1 << run) + bits.read(run);
            }
        }
    }

    private void refineAc(int at) {
        int k = band.first();
        while (k <= band.last() && endedBlocks == 0) {
            long next = bits.peek();
            int entry = table.find(next);
            bits.skip(JpegHuffman.totalBits(entry));
            int run = JpegHuffman.run(entry);
            if (JpegHuffman.valueBits(entry) > 1) {
                throw JpegSegments.damaged("a scan refines a coefficient by more than a bit");
            } else if (JpegHuffman.valueBits(entry) == 1) {
                k = refineUpToZero(at, k, run);
                putNew(at, k++, JpegHuffman.value(entry, next));
            } else if (run == 15) {
                k = refineUpToZero(at, k, run) + 1;
            } else {
                endedBlocks = (1 << run) + bits.read(run);
            }
        }
        refineUpToZero(at, k, 64);
    }

    /** Passes so many zeros and stops at the next. Each other coefficient on the way gets a bit. */
    private int refineUpToZero(int at, int k, int zeros) {
        for (; k <= band.last(); k++) {
            int value = get(at, k);
            if (value != 0) {
                put(at, k, value + Integer.signum(value) * (bits.read(1) << band.lowBit()));
            } else if (zeros-- == 0) {
                break;
            }
        }
        return k;
    }

    private void putNew(int at, int k, int value) {
        if (k > band.last()) {
            throw JpegSegments.damaged("a block has more coefficients than its scan");
        }
        put(at, k, value << band.lowBit());
    }

    private int get(int at, int k) {
        return Bytes.getShort(coefficients, at + 2 * k);
    }

    private void put(int at, int k, int value) {
        Bytes.putShort(coefficients, at + 2 * k, (short) value);
    }
}
