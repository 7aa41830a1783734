package io.millrace.serializers.internal.images;

import io.millrace.tensors.internal.layout.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns a PNG's unfiltered rows into whole samples, with palette and transparent colors looked up. */
final class PngPixels {
    private final Raster raster;
    private final int depth;
    private final int storedChannels;
    private final ByteBuffer transparency;

    /** Where a stored value of up to 8 bits stands for a pixel: its channels, the first in the low byte. */
    private final int @Nullable [] lookup;

    PngPixels(ImageHeader header, ByteBuffer palette, ByteBuffer transparency) {
        this.transparency = transparency;
        raster = header.raster();
        depth = header.depth();
        if (header.colors() == ImageHeader.Colors.PALETTE) {
            storedChannels = 1;
            lookup = paletteLookup(palette, transparency);
        } else {
            storedChannels = raster.channels() - (header.transparent() ? 1 : 0);
            lookup = depth < 8 ? grayLookup(depth, header.transparent() ? key(0) : -1) : null;
        }
    }

    int storedBits() {
        return storedChannels * depth;
    }

    /** Writes some pixels, {@code step} bytes apart. */
    void expand(byte[] row, int from, int count, byte[] target, int at, int step) {
        if (lookup != null) {
            lookUp(lookup, row, from, count, target, at, step);
        } else if (step != storedBits() / 8) {
            spread(row, from, count, target, at, step);
        } else if (depth == 8) {
            System.arraycopy(row, from, target, at, count * step);
        } else {
            for (int i = 0; i < count * step; i += 2) {
                Bytes.putShort(target, at + i, Short.reverseBytes(Bytes.getShort(row, from + i)));
            }
        }
    }

    private void lookUp(int[] pixels, byte[] row, int from, int count, byte[] target, int at, int step) {
        int mask = (1 << depth) - 1;
        for (int x = 0; x < count; x++) {
            long bit = (long) x * depth;
            int pixel = pixels[row[from + (int) (bit >>> 3)] >> (8 - depth - (int) (bit & 7)) & mask];
            for (int channel = 0; channel < raster.channels(); channel++) {
                target[at + x * step + channel] = (byte) (pixel >> (8 * channel));
            }
        }
    }

    private void spread(byte[] row, int from, int count, byte[] target, int at, int step) {
        boolean keyed = raster.channels() > storedChannels;
        for (int x = 0; x < count; x++) {
            boolean hidden = keyed;
            for (int channel = 0; channel < storedChannels; channel++) {
                int sample = row[from++] & 0xff;
                if (depth == 16) {
                    sample = sample << 8 | (row[from++] & 0xff);
                }
                raster.put(target, at + x * step, channel, sample);
                hidden = hidden && sample == key(channel);
            }
            if (keyed) {
                raster.put(target, at + x * step, storedChannels, hidden ? 0 : raster.maxSample());
            }
        }
    }

    private int key(int channel) {
        return transparency.getShort(2 * channel) & ((1 << depth) - 1);
    }

    /** An index beyond the palette is black, as in libpng and Pillow. */
    private static int[] paletteLookup(ByteBuffer palette, ByteBuffer alphas) {
        int[] lookup = new int[256];
        for (int i = 0; i < lookup.length; i++) {
            lookup[i] = (i < alphas.limit() ? alphas.get(i) : 0xff) << 24;
            for (int channel = 0; channel < 3 && i < palette.limit() / 3; channel++) {
                lookup[i] |= (palette.get(3 * i + channel) & 0xff) << (8 * channel);
            }
        }
        return lookup;
    }

    private static int[] grayLookup(int depth, int hidden) {
        int[] lookup = new int[1 << depth];
        Arrays.setAll(lookup, i -> i * 0xff / (lookup.length - 1) | (i == hidden ? 0 : 0xff00));
        return lookup;
    }
}
