package io.millrace.serializers.internal.images;

import io.millrace.tensors.internal.layout.Bytes;

/** Bilinear resizing with antialiasing, in Pillow's steps: across, round to whole levels, then down. */
final class Resizer {
    private static final int BITS = ResizeWeights.NARROW_BITS;
    private static final long LANES = 0x000000ff_000000ffL;
    private static final long HALVES = 0x00000001_00000001L << (BITS - 1);

    private Resizer() {}

    /** The source, which must have a workspace's slack, is overwritten. */
    static void resize(Raster from, byte[] source, Raster to, byte[] target, int at, Workspace workspace) {
        Raster between = from.withSize(from.height(), to.width());
        byte[] rows = between.equals(from) ? source : workspace.expanded(between.bytes(), "resizing it");
        if (from.channels() == 4) {
            Channels.premultiply(from, source);
        }
        if (!between.equals(from)) {
            ResizeWeights weights = new ResizeWeights(from.width(), to.width(), from.sampleBytes(), workspace);
            for (int y = 0; y < from.height(); y++) {
                across(weights, source, y * from.rowBytes(), between, rows, y * between.rowBytes());
            }
        }
        ResizeWeights weights = new ResizeWeights(from.height(), to.height(), from.sampleBytes(), workspace);
        for (int y = 0; y < to.height(); y++) {
            down(weights, y, rows, to, target, at + y * to.rowBytes());
        }
        if (to.channels() == 4) {
            Channels.unpremultiply(to, target, at);
        }
    }

    private static void across(ResizeWeights weights, byte[] source, int row, Raster to, byte[] target, int at) {
        int step = to.pixelBytes();
        for (int x = 0; x < to.width(); x++) {
            int in = row + weights.first(x) * step;
            if (weights.narrow()) {
                // What this writes beyond the pixel falls on later pixels, or in the slack.
                Bytes.putLong(target, at + x * step, averageEight(weights, x, source, in, step));
            } else {
                for (int channel = 0; channel < to.channels(); channel++) {
                    int sample = average(weights, x, to, source, in + channel * to.sampleBytes(), step);
                    to.put(target, at + x * step, channel, sample);
                }
            }
        }
    }

    private static void down(ResizeWeights weights, int y, byte[] source, Raster to, byte[] target, int at) {
        int step = to.rowBytes();
        int in = weights.first(y) * step;
        int i = 0;
        for (; weights.narrow() && i <= step - 8; i += 8) {
            Bytes.putLong(target, at + i, averageEight(weights, y, source, in + i, step));
        }
        for (; i < step; i += to.sampleBytes()) {
            to.put(target, at + i, 0, average(weights, y, to, source, in + i, step));
        }
    }

    /** Averages eight neighbouring bytes at once, two to a multiplication. */
    private static long averageEight(ResizeWeights weights, int position, byte[] source, int in, int step) {
        long first = HALVES;
        long second = HALVES;
        long third = HALVES;
        long fourth = HALVES;
        for (int tap = 0, count = weights.count(position); tap < count; tap++) {
            long samples = Bytes.getLong(source, in + tap * step);
            long weight = weights.weight(position, tap);
            first += (samples & LANES) * weight;
            second += (samples >>> 8 & LANES) * weight;
            third += (samples >>> 16 & LANES) * weight;
            fourth += (samples >>> 24 & LANES) * weight;
        }
        return (first >>> BITS & LANES)
                | (second >>> BITS & LANES) << 8
                | (third >>> BITS & LANES) << 16
                | (fourth >>> BITS & LANES) << 24;
    }

    private static int average(ResizeWeights weights, int position, Raster raster, byte[] source, int in, int step) {
        int bits = weights.narrow() ? BITS : ResizeWeights.WIDE_BITS;
        long sum = 1L << (bits - 1);
        for (int tap = 0, count = weights.count(position); tap < count; tap++) {
            sum += raster.get(source, in + tap * step, 0) * weights.weight(position, tap);
        }
        return (int) Math.min(sum >>> bits, raster.maxSample());
    }
}
