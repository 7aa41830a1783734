package io.millrace.serializers.internal.images;

import io.millrace.tensors.internal.layout.Bytes;
import java.util.Arrays;

/** The samples of one component while they are decoded, padded to whole coded units. */
final class JpegPlane {
    static final int BLOCK_BYTES = 2 * 64;

    private static final int UNSEEN = -1;

    final JpegFrame.Component component;

    /** The pixels that a sample covers. */
    final int scaleAcross;

    final int scaleDown;

    /** In samples, without the padding. */
    final int width;

    final int height;
    final int stride;
    final byte[] samples;

    /** Of a progressive image: for each block, 64 shorts in zigzag order. */
    final byte[] coefficients;

    /** For {@link JpegBlock#add}. The table in force at the component's first scan holds for all. */
    final long[] factors = new long[64];

    /** For each coefficient, the lowest bit that a scan has given. */
    private final int[] knownBit = new int[64];

    JpegPlane(JpegFrame frame, JpegFrame.Component component, Workspace workspace) {
        this.component = component;
        scaleAcross = frame.mostAcross() / component.across();
        scaleDown = frame.mostDown() / component.down();
        width = (frame.width() - 1) / scaleAcross + 1;
        height = (frame.height() - 1) / scaleDown + 1;
        stride = 8 * frame.unitsAcross() * component.across();
        long size = 8L * frame.unitsDown() * component.down() * stride;
        if (frame.progressive()) {
            coefficients = workspace.expanded(2 * size, "its progressive scans");
            Arrays.fill(coefficients, 0, (int) (2 * size), (byte) 0);
        } else {
            coefficients = Bytes.EMPTY;
        }
        samples = workspace.expanded(size, "its samples");
        Arrays.fill(knownBit, UNSEEN);
    }

    int blocksAcross() {
        return (width + 7) / 8;
    }

    int blocksDown() {
        return (height + 7) / 8;
    }

    int samplesAt(int blockRow, int blockColumn) {
        return 8 * (blockRow * stride + blockColumn);
    }

    int coefficientsAt(int blockRow, int blockColumn) {
        return BLOCK_BYTES * (blockRow * (stride / 8) + blockColumn);
    }

    boolean isBegun() {
        return knownBit[0] != UNSEEN;
    }

    /** Each scan must bring new bits, which also bounds the work that a small file can ask for. */
    void beginScan(JpegScan.Band band, JpegTables tables) {
        boolean inOrder = isBegun() || band.first() == 0;
        if (!isBegun()) {
            int[] steps = tables.quantization(component.quantizationTable());
            Arrays.setAll(factors, k -> JpegBlock.factor(k, steps[k]));
        }
        for (int k = band.first(); k <= band.last(); k++) {
            inOrder &= knownBit[k] == (band.refines() ? band.lowBit() + 1 : UNSEEN);
            knownBit[k] = band.lowBit();
        }
        if (!inOrder) {
            throw JpegSegments.damaged("its scans are repeated or out of order");
        }
    }

    /** Computes the samples of a progressive image, after its last scan. */
    void transform(JpegBlock block) {
        for (int row = 0; row < blocksDown(); row++) {
            for (int column = 0; column < blocksAcross(); column++) {
                transform(block, coefficientsAt(row, column), samplesAt(row, column));
            }
        }
    }

    private void transform(JpegBlock block, int from, int at) {
        for (int k = 0; k < 64; k += 4) {
            long four = Bytes.getLong(coefficients, from + 2 * k);
            for (int i = 0; four != 0 && i < 4; i++) {
                block.add(k + i, (short) (four >> 16 * i), factors);
            }
        }
        block.writeTo(samples, at, stride);
    }
}
