package io.millrace.serializers.internal.images;

import io.millrace.tensors.internal.layout.Bytes;

/**
 * Gathers a block's coefficients, and turns them into 8x8 samples. The inverse DCT is that of Loeffler, Ligtenberg and
 * Moschytz, with the precision and rounding of libjpeg's default, so the samples equal Pillow's and OpenCV's.
 *
 * <p>The transform is linear, so it works on two columns or rows at once: a long holds {@code low + high * 2^32}.
 */
final class JpegBlock {
    private static final long BOTH = 0x00000001_00000001L;
    private static final long BYTES = 0xff * BOTH;
    private static final int FRACTION = 13;

    /** The first pass keeps two fractional bits. The second drops them, and the factor of 8 that the passes gain. */
    private static final int FIRST_SHIFT = FRACTION - 2;

    private static final int SECOND_SHIFT = FRACTION + 2 + 3;

    /** Keeps a low half positive, so that it does not borrow from the high half. */
    private static final long LIFT = 1L << 31;

    private static final long FIRST_BIAS = (BOTH << (FIRST_SHIFT - 1)) + LIFT;
    private static final long SECOND_BIAS = (BOTH << (SECOND_SHIFT - 1)) + (128 * BOTH << SECOND_SHIFT);
    private static final long OUT_OF_RANGE = (0xffffffffL >>> (SECOND_SHIFT + 8) << (SECOND_SHIFT + 8)) * BOTH;

    /** By zigzag position, 8 times the column plus the row. */
    private static final int[] PLACES = zigzag();

    /** Four pairs of columns, of eight rows each. All zero between blocks. */
    private final long[] columns = new long[32];

    /** Four pairs of rows, of eight columns each. */
    private final long[] rows = new long[32];

    /** What multiplies a coefficient to undo its quantization and put it in its half of a long. */
    static long factor(int k, int step) {
        return (long) step << (PLACES[k] / 8 % 2 * 32);
    }

    void add(int k, int coefficient, long[] factors) {
        int place = PLACES[k];
        columns[(place >> 1 & 24) | (place & 7)] += coefficient * factors[k];
    }

    void writeTo(byte[] samples, int at, int stride) {
        for (int pair = 0; pair < 4; pair++) {
            transformColumns(pair);
        }
        for (int pair = 0; pair < 4; pair++) {
            transformRows(pair, samples, at + 2 * pair * stride, stride);
        }
    }

    private void transformColumns(int pair) {
        transform(columns, 8 * pair, FIRST_BIAS);
        for (int row = 0; row < 8; row += 2) {
            long upper = columns[8 * pair + row];
            long lower = columns[8 * pair + row + 1];
            columns[8 * pair + row] = 0;
            columns[8 * pair + row + 1] = 0;
            rows[4 * row + 2 * pair] = low(upper) + (low(lower) << 32) - (LIFT >> FIRST_SHIFT) * BOTH;
            rows[4 * row + 2 * pair + 1] = high(upper) + (high(lower) << 32);
        }
    }

    private static long low(long both) {
        return (int) both >>> FIRST_SHIFT;
    }

    private static long high(long both) {
        return both >> (32 + FIRST_SHIFT);
    }

    private void transformRows(int pair, byte[] samples, int at, int stride) {
        transform(rows, 8 * pair, SECOND_BIAS);
        long left = pack(rows, 8 * pair);
        long right = pack(rows, 8 * pair + 4);
        Bytes.putLong(samples, at, (left & 0xffffffffL) | right << 32);
        Bytes.putLong(samples, at + stride, left >>> 32 | (right & ~0xffffffffL));
    }

    /** Four samples of each row. */
    private static long pack(long[] values, int at) {
        long a = values[at];
        long b = values[at + 1];
        long c = values[at + 2];
        long d = values[at + 3];
        if (((a | b | c | d) & OUT_OF_RANGE) != 0) {
            return clamp(a) | clamp(b) << 8 | clamp(c) << 16 | clamp(d) << 24;
        }
        return (a >>> SECOND_SHIFT & BYTES)
                | (b >>> SECOND_SHIFT & BYTES) << 8
                | (c >>> SECOND_SHIFT & BYTES) << 16
                | (d >>> SECOND_SHIFT & BYTES) << 24;
    }

    private static long clamp(long both) {
        int low = (int) both >> SECOND_SHIFT;
        int high = (int) ((both + LIFT) >> (32 + SECOND_SHIFT));
        return Math.max(0, Math.min(255, low)) | (long) Math.max(0, Math.min(255, high)) << 32;
    }

    /** Eight values in place. The constants are sums of cosines of sixteenths of pi, times sqrt(2) * 2^13. */
    private static void transform(long[] v, int at, long bias) {
        long x7 = v[at + 7];
        long x0 = (v[at] << FRACTION) + bias;
        long x1 = v[at + 1];
        long x2 = v[at + 2];
        long x3 = v[at + 3];
        long x4 = v[at + 4] << FRACTION;
        long x5 = v[at + 5];
        long x6 = v[at + 6];

        long turn = (x2 + x6) * 4433;
        long outer = turn + x2 * 6270;
        long inner = turn - x6 * 15137;
        long shared = (x1 + x3 + x5 + x7) * 9633;
        long x17 = (x1 + x7) * -7373;
        long x35 = (x3 + x5) * -20995;
        long x37 = shared - (x3 + x7) * 16069;
        long x15 = shared - (x1 + x5) * 3196;

        butterfly(v, at, at + 7, x0 + x4 + outer, x1 * 12299 + x17 + x15);
        butterfly(v, at + 1, at + 6, x0 - x4 + inner, x3 * 25172 + x35 + x37);
        butterfly(v, at + 2, at + 5, x0 - x4 - inner, x5 * 16819 + x35 + x15);
        butterfly(v, at + 3, at + 4, x0 + x4 - outer, x7 * 2446 + x17 + x37);
    }

    private static void butterfly(long[] v, int sum, int difference, long even, long odd) {
        v[sum] = even + odd;
        v[difference] = even - odd;
    }

    private static int[] zigzag() {
        int[] places = new int[64];
        int k = 0;
        for (int diagonal = 0; diagonal < 15; diagonal++) {
            for (int i = Math.max(0, diagonal - 7); i <= Math.min(diagonal, 7); i++) {
                int column = diagonal % 2 == 0 ? i : diagonal - i;
                places[k++] = 8 * column + diagonal - column;
            }
        }
        return places;
    }
}
