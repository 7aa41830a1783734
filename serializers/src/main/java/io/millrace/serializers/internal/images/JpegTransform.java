package io.millrace.serializers.internal.images;

import io.millrace.tensors.internal.layout.Bytes;
import java.util.Arrays;

/**
 * Gathers the coefficients of blocks, and turns them into 8x8 samples. The inverse DCT has the constants and the
 * rounding of libjpeg's default, so the samples equal Pillow's and OpenCV's.
 *
 * <p>Many blocks are transformed side by side, in loops of the kind that {@link JpegYcc} describes.
 */
final class JpegTransform {
    private static final int BLOCKS = 64;
    private static final int LINES = 8 * BLOCKS;
    private static final int FRACTION = 13;

    /** The first pass keeps two fractional bits. The second drops them, and the factor of 8 that the passes gain. */
    private static final int FIRST_SHIFT = FRACTION - 2;

    private static final int SECOND_SHIFT = FRACTION + 2 + 3;

    /**
     * Row x holds the weights of frequencies 0, 2, 4 and 6 in sample x: about sqrt(2) * 2^13 * cos((2x + 1) * u * pi /
     * 16). They are the same in sample 7 - x.
     */
    private static final int[][] EVEN = {
        {8192, 10703, 8192, 4433}, {8192, 4433, -8192, -10704}, {8192, -4433, -8192, 10704}, {8192, -10703, 8192, -4433}
    };

    /** Likewise for 1, 3, 5 and 7, which have the opposite sign in sample 7 - x. */
    private static final int[][] ODD = {
        {11363, 9633, 6437, 2260}, {9633, -2259, -11362, -6436}, {6437, -11362, 2261, 9633}, {2260, -6436, 9633, -11363}
    };

    /** By zigzag position, where the first block's coefficient goes. */
    private static final int[] PLACES = zigzag();

    /** By row, column and block. */
    private final int[] coefficients = new int[64 * BLOCKS];

    private final int[][] in = new int[8][LINES];
    private final int[][] out = new int[8][LINES];
    private final JpegPlane[] planes = new JpegPlane[BLOCKS];
    private final int[] positions = new int[BLOCKS];
    private int count;

    /** Sets a coefficient of the present block, by zigzag position. */
    void set(int k, int coefficient) {
        coefficients[PLACES[k] + count] = coefficient;
    }

    /** The block's samples are in the plane after the next {@link #flush} at the latest. */
    void endBlock(JpegPlane plane, int row, int column) {
        planes[count] = plane;
        positions[count] = 8 * (row * plane.stride + column);
        if (++count == BLOCKS) {
            flush();
        }
    }

    void flush() {
        for (int row = 0; row < 8; row++) {
            System.arraycopy(coefficients, row * LINES, in[row], 0, LINES);
        }
        Arrays.fill(coefficients, 0);
        pass(FIRST_SHIFT, 0);
        for (int i = 0; i < 64; i++) {
            System.arraycopy(out[i / 8], i % 8 * BLOCKS, in[i % 8], i / 8 * BLOCKS, BLOCKS);
        }
        pass(SECOND_SHIFT, 128);
        for (int column = 0; column < 8; column++) {
            shiftIn(out[column], in[column / 4]);
        }
        for (int block = 0; block < count; block++) {
            write(block, in[0], in[1]);
        }
        count = 0;
    }

    private void pass(int shift, int level) {
        for (int x = 0; x < 4; x++) {
            weigh(in[0], in[2], in[4], in[6], EVEN[x], out[x]);
            weigh(in[1], in[3], in[5], in[7], ODD[x], out[7 - x]);
            butterfly(out[x], out[7 - x], (level << shift) + (1 << (shift - 1)), shift);
        }
    }

    private static void weigh(int[] a, int[] b, int[] c, int[] d, int[] weights, int[] sums) {
        int ofA = weights[0];
        int ofB = weights[1];
        int ofC = weights[2];
        int ofD = weights[3];
        for (int i = 0; i < sums.length; i++) {
            sums[i] = a[i] * ofA + b[i] * ofB + c[i] * ofC + d[i] * ofD;
        }
    }

    private static void butterfly(int[] evens, int[] odds, int bias, int shift) {
        for (int i = 0; i < evens.length; i++) {
            int even = evens[i] + bias;
            int odd = odds[i];
            evens[i] = (even + odd) >> shift;
            odds[i] = (even - odd) >> shift;
        }
    }

    /** After four calls, an int holds four samples of a row. */
    private static void shiftIn(int[] samples, int[] packed) {
        for (int i = 0; i < packed.length; i++) {
            packed[i] = packed[i] >>> 8 | JpegYcc.clamp(samples[i]) << 24;
        }
    }

    private void write(int block, int[] left, int[] right) {
        byte[] samples = planes[block].samples;
        int stride = planes[block].stride;
        int at = positions[block];
        for (int row = 0; row < 8; row++) {
            int line = row * BLOCKS + block;
            Bytes.putLong(samples, at + row * stride, (left[line] & 0xffffffffL) | (long) right[line] << 32);
        }
    }

    private static int[] zigzag() {
        int[] places = new int[64];
        int k = 0;
        for (int diagonal = 0; diagonal < 15; diagonal++) {
            for (int i = Math.max(0, diagonal - 7); i <= Math.min(diagonal, 7); i++) {
                int column = diagonal % 2 == 0 ? i : diagonal - i;
                places[k++] = (diagonal - column) * LINES + column * BLOCKS;
            }
        }
        return places;
    }
}
