package io.millrace.serializers.internal.images;

import io.millrace.tensors.internal.layout.Bytes;

/**
 * Gives a plane's rows at the image's resolution, as libjpeg-turbo does. A plane of half the width or height is
 * interpolated, three parts of the nearest sample to one of the next; at other scales samples are repeated.
 */
final class JpegUpsampler {
    private static final long EVEN_BYTES = 0x00ff00ff_00ff00ffL;
    private static final long FOUR = 0x00010001_00010001L;

    /** Where the first sum is, behind a copy of itself that stands in for its left neighbour. */
    private static final int FIRST_SUM = 2;

    private final JpegPlane plane;
    private final int imageWidth;
    private final byte[] strip;

    /** Shorts: the row, interpolated down but not yet across. */
    private final byte[] sums;

    JpegUpsampler(JpegPlane plane, int imageWidth, int stripRows, Workspace workspace) {
        this.plane = plane;
        this.imageWidth = imageWidth;
        strip = workspace.bounded((long) imageWidth * stripRows, "its rows");
        sums = workspace.bounded(2L * plane.stride, "its rows");
    }

    /** A buffer that begins with the rows, end to end, until the next call. */
    byte[] rows(int first, int count) {
        for (int i = 0; i < count; i++) {
            writeRow(first + i, i * imageWidth);
        }
        return strip;
    }

    /** It may write up to 7 bytes more, which fall on the next row or in the slack. */
    private void writeRow(int y, int at) {
        int near = y / plane.scaleDown * plane.stride;
        int far = Math.max(0, Math.min(y / 2 + (y % 2 == 0 ? -1 : 1), plane.height - 1)) * plane.stride;
        // Neighbouring pixels round in different ways, so that the image gets no brighter.
        if (plane.scaleAcross == 2 && plane.scaleDown <= 2 && plane.width > 2) {
            boolean both = plane.scaleDown == 2;
            sumDown(near, both ? far : near);
            interpolateAcross(at, (both ? 8 : 4) * FOUR, (both ? 7 : 8) * FOUR);
        } else if (plane.scaleAcross == 1 && plane.scaleDown == 2) {
            for (int x = 0; x < plane.width; x++) {
                int sum = 3 * (plane.samples[near + x] & 0xff) + (plane.samples[far + x] & 0xff);
                strip[at + x] = (byte) ((sum + 1 + y % 2) >> 2);
            }
        } else if (plane.scaleAcross == 1) {
            System.arraycopy(plane.samples, near, strip, at, plane.width);
        } else {
            for (int x = 0; x < imageWidth; x++) {
                strip[at + x] = plane.samples[near + x / plane.scaleAcross];
            }
        }
    }

    private void sumDown(int near, int far) {
        byte[] samples = plane.samples;
        int width = plane.width;
        for (int x = 0; x < width; x += 4) {
            long sum = 3 * widen(Bytes.getInt(samples, near + x)) + widen(Bytes.getInt(samples, far + x));
            Bytes.putLong(sums, FIRST_SUM + 2 * x, sum);
        }
        Bytes.putShort(sums, 0, Bytes.getShort(sums, FIRST_SUM));
        Bytes.putShort(sums, FIRST_SUM + 2 * width, Bytes.getShort(sums, 2 * width));
    }

    private void interpolateAcross(int at, long leftBias, long rightBias) {
        for (int x = 0, end = 2 * plane.width; x < end; x += 8) {
            long own = 3 * Bytes.getLong(sums, FIRST_SUM + x);
            long left = (own + Bytes.getLong(sums, x) + leftBias) >>> 4;
            long right = (own + Bytes.getLong(sums, FIRST_SUM + x + 2) + rightBias) << 4;
            Bytes.putLong(strip, at + x, (left & EVEN_BYTES) | (right & ~EVEN_BYTES));
        }
    }

    /** Four bytes as four shorts. */
    private static long widen(int bytes) {
        long value = bytes & 0xffffffffL;
        value = (value | value << 16) & 0x0000ffff_0000ffffL;
        return (value | value << 8) & EVEN_BYTES;
    }
}
