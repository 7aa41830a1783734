package io.millrace.serializers.internal.images;

import io.millrace.tensors.internal.layout.Bytes;

/** Undoes the prediction of a PNG's row from the pixels to its left and above. */
final class PngFilters {
    private static final long LOW_BITS = 0x7f7f7f7f_7f7f7f7fL;

    private PngFilters() {}

    /**
     * Works in place.
     *
     * @param row where the row begins, after the byte that names its filter
     * @param above where the row above begins
     * @param step the bytes of a pixel, at least 1
     */
    static void undo(byte[] rows, int row, int above, int length, int step) {
        switch (rows[row - 1]) {
            case 0 -> {}
            case 1 -> left(rows, row, length, step);
            case 2 -> up(rows, row, above, length);
            case 3 -> average(rows, row, above, length, step);
            case 4 -> paeth(rows, row, above, length, step);
            default -> throw PngChunks.damaged("a row has the unknown filter " + (rows[row - 1] & 0xff));
        }
    }

    private static void left(byte[] rows, int row, int length, int step) {
        for (int lane = 0; lane < step; lane++) {
            int left = 0;
            for (int i = row + lane; i < row + length; i += step) {
                left += rows[i];
                rows[i] = (byte) left;
            }
        }
    }

    private static void up(byte[] rows, int row, int above, int length) {
        int i = 0;
        for (; i <= length - 8; i += 8) {
            long own = Bytes.getLong(rows, row + i);
            long up = Bytes.getLong(rows, above + i);
            Bytes.putLong(rows, row + i, ((own & LOW_BITS) + (up & LOW_BITS)) ^ ((own ^ up) & ~LOW_BITS));
        }
        for (; i < length; i++) {
            rows[row + i] = (byte) (rows[row + i] + rows[above + i]);
        }
    }

    private static void average(byte[] rows, int row, int above, int length, int step) {
        for (int lane = 0; lane < step; lane++) {
            int left = 0;
            for (int i = lane; i < length; i += step) {
                left = (rows[row + i] + ((left + (rows[above + i] & 0xff)) >> 1)) & 0xff;
                rows[row + i] = (byte) left;
            }
        }
    }

    private static void paeth(byte[] rows, int row, int above, int length, int step) {
        for (int i = 0; i < step; i++) {
            rows[row + i] = (byte) (rows[row + i] + rows[above + i]);
        }
        for (int i = step; i < length; i++) {
            int left = rows[row + i - step] & 0xff;
            int up = rows[above + i] & 0xff;
            int corner = rows[above + i - step] & 0xff;
            int fromLeft = Math.abs(up - corner);
            int fromUp = Math.abs(left - corner);
            int fromCorner = Math.abs(left + up - 2 * corner);
            // Masks choose the nearest, since in a photograph no branch could be predicted.
            int other = up ^ ((up ^ corner) & ((fromCorner - fromUp) >> 31));
            int nearest = left ^ ((left ^ other) & (((fromUp - fromLeft) | (fromCorner - fromLeft)) >> 31));
            rows[row + i] = (byte) (rows[row + i] + nearest);
        }
    }
}
