package io.millrace.serializers.internal.images;

/** Converts between gray and RGB, with or without alpha, as Pillow does: alpha is dropped, never blended. */
final class Channels {
    private Channels() {}

    static void convert(Raster from, byte[] source, Raster to, byte[] target, int at) {
        for (int y = 0; y < from.height(); y++) {
            convertRow(from, source, y * from.rowBytes(), to, target, at + y * to.rowBytes());
        }
    }

    private static void convertRow(Raster from, byte[] source, int in, Raster to, byte[] target, int out) {
        boolean gray = from.channels() < 3;
        boolean alpha = from.channels() % 2 == 0;
        for (int x = 0; x < from.width(); x++, in += from.pixelBytes(), out += to.pixelBytes()) {
            int red = from.get(source, in, 0);
            int green = gray ? red : from.get(source, in, 1);
            int blue = gray ? red : from.get(source, in, 2);
            if (to.channels() == 1) {
                // The luma of ITU-R BT.601, in 16 fractional bits.
                to.put(target, out, 0, (19595 * red + 38470 * green + 7471 * blue + 0x8000) >>> 16);
            } else {
                to.put(target, out, 0, red);
                to.put(target, out, 1, green);
                to.put(target, out, 2, blue);
                if (to.channels() == 4) {
                    to.put(target, out, 3, alpha ? from.get(source, in, from.channels() - 1) : from.maxSample());
                }
            }
        }
    }

    /** The product of two samples that stand for fractions of {@code max}, rounded. */
    static int multiply(int first, int second, int max) {
        return max == 0xff ? (first * second + 127) / 0xff : (int) (((long) first * second + max / 2) / max);
    }

    /** Scales RGBA colors by their alpha, so that a filter gives no weight to those that cannot be seen. */
    static void premultiply(Raster raster, byte[] pixels) {
        for (int at = 0, end = (int) raster.bytes(); at < end; at += raster.pixelBytes()) {
            int alpha = raster.get(pixels, at, 3);
            for (int channel = 0; channel < 3 && alpha != raster.maxSample(); channel++) {
                raster.put(pixels, at, channel, multiply(raster.get(pixels, at, channel), alpha, raster.maxSample()));
            }
        }
    }

    static void unpremultiply(Raster raster, byte[] pixels, int from) {
        long max = raster.maxSample();
        for (int at = from, end = from + (int) raster.bytes(); at < end; at += raster.pixelBytes()) {
            int alpha = raster.get(pixels, at, 3);
            for (int channel = 0; channel < 3 && alpha != 0 && alpha != max; channel++) {
                raster.put(pixels, at, channel, (int) Math.min(max, max * raster.get(pixels, at, channel) / alpha));
            }
        }
    }
}
