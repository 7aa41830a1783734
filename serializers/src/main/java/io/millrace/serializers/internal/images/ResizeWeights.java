package io.millrace.serializers.internal.images;

import io.millrace.tensors.internal.layout.Bytes;

/** For each position along one axis of a resized image, the source positions that it averages, and their weights. */
final class ResizeWeights {
    /** The fractional bits of 8-bit arithmetic, which are Pillow's. */
    static final int NARROW_BITS = 22;

    static final int WIDE_BITS = 30;

    /** Beyond this many, the rounding errors of 22-bit weights could add up to a level. */
    private static final int MOST_NARROW_TAPS = 4096;

    private final byte[] table;
    private final int entryBytes;
    private final boolean narrow;

    ResizeWeights(int sourceLength, int length, int sampleBytes, Workspace workspace) {
        double scale = (double) sourceLength / length;
        double radius = Math.max(scale, 1);
        long taps = 2 * (long) Math.ceil(radius) + 1;
        table = workspace.expanded(4 * (taps + 2) * length, "the weights for resizing it");
        entryBytes = (int) (4 * (taps + 2));
        narrow = sampleBytes == 1 && taps <= MOST_NARROW_TAPS;
        double one = 1 << (narrow ? NARROW_BITS : WIDE_BITS);
        for (int i = 0; i < length; i++) {
            double center = (i + 0.5) * scale;
            int first = Math.max((int) (center - radius + 0.5), 0);
            int count = Math.min((int) (center + radius + 0.5), sourceLength) - first;
            double sum = 0;
            for (int tap = 0; tap < count; tap++) {
                sum += triangle(first + tap, center, radius);
            }
            Bytes.putInt(table, i * entryBytes, first);
            Bytes.putInt(table, i * entryBytes + 4, count);
            for (int tap = 0; tap < count; tap++) {
                double weight = triangle(first + tap, center, radius) / sum;
                Bytes.putInt(table, i * entryBytes + 8 + 4 * tap, (int) (weight * one + 0.5));
            }
        }
    }

    /** Whether weights have {@link #NARROW_BITS}, so that two weighted sums fit in a long. */
    boolean narrow() {
        return narrow;
    }

    int first(int position) {
        return Bytes.getInt(table, position * entryBytes);
    }

    int count(int position) {
        return Bytes.getInt(table, position * entryBytes + 4);
    }

    long weight(int position, int tap) {
        return Bytes.getInt(table, position * entryBytes + 8 + 4 * tap);
    }

    private static double triangle(int position, double center, double radius) {
        return Math.max(0, 1 - Math.abs((position - center + 0.5) * (1 / radius)));
    }
}
