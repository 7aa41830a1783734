package io.millrace.serializers.internal.images;

import io.millrace.tensors.internal.layout.Bytes;

/** Bilinear resizing with antialiasing, in Pillow's steps: across, round to whole levels, then down. */
final class Resizer {
    private static final int BITS = ResizeWeights.NARROW_BITS;
    private static final long LANES = 0x000000ff_000000ffL;
    private static final long HALVES = 0x00000001_00000001L << (BITS - 1);

    /** Four bytes are written for a pixel, to two rows at once, so a row must not end where the next begins. */
    private static final int ROW_GAP = 3;

    private final Raster from;
    private final Raster to;
    private final byte[] source;

    /** The source's rows at the new width, {@link #pitch} bytes apart. */
    private final byte[] rows;

    private final int pitch;

    private Resizer(Raster from, byte[] source, Raster to, Workspace workspace) {
        this.from = from;
        this.source = source;
        this.to = to;
        boolean sameWidth = from.width() == to.width();
        pitch = to.rowBytes() + (sameWidth ? 0 : ROW_GAP);
        rows = sameWidth ? source : workspace.expanded((long) pitch * from.height(), "resizing it");
    }

    /** The source, which must have a workspace's slack, is overwritten. */
    static void resize(Raster from, byte[] source, Raster to, byte[] target, int at, Workspace workspace) {
        Resizer resizer = new Resizer(from, source, to, workspace);
        if (from.channels() == 4) {
            Channels.premultiply(from, source);
        }
        if (from.width() != to.width()) {
            ResizeWeights weights = new ResizeWeights(from.width(), to.width(), from.sampleBytes(), workspace);
            for (int y = 0; y < from.height(); y++) {
                if (!weights.narrow()) {
                    resizer.across(weights, y);
                } else if (y % 2 == 0) {
                    resizer.acrossTwo(weights, y, Math.min(y + 1, from.height() - 1));
                }
            }
        }
        ResizeWeights weights = new ResizeWeights(from.height(), to.height(), from.sampleBytes(), workspace);
        for (int y = 0; y < to.height(); y++) {
            resizer.down(weights, y, target, at + y * to.rowBytes());
        }
        if (to.channels() == 4) {
            Channels.unpremultiply(to, target, at);
        }
    }

    private void acrossTwo(ResizeWeights weights, int upper, int lower) {
        int step = to.pixelBytes();
        int in = upper * from.rowBytes();
        int apart = (lower - upper) * from.rowBytes();
        for (int x = 0; x < to.width(); x++) {
            long both = averageEight(weights, x, source, in + weights.first(x) * step, apart, step);
            Bytes.putInt(rows, upper * pitch + x * step, (int) both);
            Bytes.putInt(rows, lower * pitch + x * step, (int) (both >>> 32));
        }
    }

    private void across(ResizeWeights weights, int y) {
        int step = to.pixelBytes();
        for (int x = 0; x < to.width(); x++) {
            int in = y * from.rowBytes() + weights.first(x) * step;
            for (int channel = 0; channel < to.channels(); channel++) {
                int sample = average(weights, x, source, in + channel * to.sampleBytes(), step);
                to.put(rows, y * pitch + x * step, channel, sample);
            }
        }
    }

    private void down(ResizeWeights weights, int y, byte[] target, int at) {
        int length = to.rowBytes();
        int in = weights.first(y) * pitch;
        int i = 0;
        for (; weights.narrow() && i <= length - 8; i += 8) {
            Bytes.putLong(target, at + i, averageEight(weights, y, rows, in + i, 4, pitch));
        }
        for (; i < length; i += to.sampleBytes()) {
            to.put(target, at + i, 0, average(weights, y, rows, in + i, pitch));
        }
    }

    /** Averages two runs of four bytes, some way apart, with a byte of each in every multiplication. */
    private static long averageEight(ResizeWeights weights, int position, byte[] bytes, int in, int apart, int step) {
        long first = HALVES;
        long second = HALVES;
        long third = HALVES;
        long fourth = HALVES;
        // A loop that counted its few taps would be unrolled, and spend its time getting started.
        for (int tap = 0, end = in + weights.count(position) * step; in != end; in += step) {
            long samples = (Bytes.getInt(bytes, in) & 0xffffffffL) | (long) Bytes.getInt(bytes, in + apart) << 32;
            long weight = weights.weight(position, tap++);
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

    private int average(ResizeWeights weights, int position, byte[] bytes, int in, int step) {
        int bits = weights.narrow() ? BITS : ResizeWeights.WIDE_BITS;
        long sum = 1L << (bits - 1);
        for (int tap = 0, count = weights.count(position); tap < count; tap++) {
            sum += to.get(bytes, in + tap * step, 0) * weights.weight(position, tap);
        }
        return (int) Math.min(sum >>> bits, to.maxSample());
    }
}
