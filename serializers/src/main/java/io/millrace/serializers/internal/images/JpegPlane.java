package io.millrace.serializers.internal.images;

import io.millrace.tensors.internal.layout.Bytes;
import java.util.Arrays;

/** The samples of one component while they are decoded, padded to whole coded units. */
final class JpegPlane {
    private static final int BLOCK_BYTES = 2 * 64;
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

    /** The quantization in force at the component's first scan, which holds for all. */
    final int[] steps = new int[64];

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
            System.arraycopy(tables.quantization(component.quantizationTable()), 0, steps, 0, 64);
        }
        for (int k = band.first(); k <= band.last(); k++) {
            inOrder &= knownBit[k] == (band.refines() ? band.lowBit() + 1 : UNSEEN);
            knownBit[k] = band.lowBit();
        }
        if (!inOrder) {
            throw JpegSegments.damaged("its scans are repeated or out of order");
        }
    }

    /** Hands over the blocks of a progressive image, after its last scan. */
    void transform(JpegTransform transform) {
        for (int row = 0; row < blocksDown(); row++) {
            for (int column = 0; column < blocksAcross(); column++) {
                dequantize(coefficientsAt(row, column), transform);
                transform.endBlock(this, row, column);
            }
        }
    }

    private void dequantize(int from, JpegTransform transform) {
        for (int k = 0; k < 64; k += 4) {
            long four = Bytes.getLong(coefficients, from + 2 * k);
            for (int i = 0; four != 0 && i < 4; i++) {
                transform.set(k + i, (short) (four >> (16 * i)) * steps[k + i]);
            }
        }
    }
}
