package io.millrace.serializers.internal.images;

import io.millrace.tensors.internal.layout.Bytes;
import java.util.List;

/** What a JPEG's components stand for, and how they become gray or RGB. */
enum JpegColors {
    GRAY,
    YCC,
    RGB,
    CMYK,
    YCCK;

    static final int NO_ADOBE_SEGMENT = -1;

    /** A color is four shorts of a long: the fraction of green, then green, red and blue. */
    private static final long EACH = 0x0001_0001_0001_0000L;

    private static final long[] FROM_BLUE = new long[256];
    private static final long[] FROM_RED = new long[256];

    static {
        // JFIF's factors, in 16 fractional bits.
        for (int i = 0; i < 256; i++) {
            long chroma = i - 128;
            FROM_BLUE[i] = ((116130 * chroma + 0x8000) >> 16 << 48) - 22554 * chroma + 0x8000;
            FROM_RED[i] = ((91881 * chroma + 0x8000) >> 16 << 32) - 46802 * chroma;
        }
    }

    /** The standard leaves this open. These are libjpeg's rules. */
    static JpegColors of(List<JpegFrame.Component> components, boolean jfif, int adobeTransform) {
        if (components.size() == 1) {
            return GRAY;
        } else if (components.size() == 4) {
            return adobeTransform > 0 ? YCCK : CMYK;
        }
        boolean named = components.get(0).id() == 'R'
                && components.get(1).id() == 'G'
                && components.get(2).id() == 'B';
        return !jfif && (adobeTransform == NO_ADOBE_SEGMENT ? named : adobeTransform == 0) ? RGB : YCC;
    }

    ImageHeader.Colors inHeader() {
        return switch (this) {
            case GRAY -> ImageHeader.Colors.GRAY;
            case YCC, RGB -> ImageHeader.Colors.RGB;
            case CMYK, YCCK -> ImageHeader.Colors.CMYK;
        };
    }

    /** Writes a row of pixels from a row of each component. */
    void convert(byte[][] rows, int width, byte[] target, int at) {
        switch (this) {
            case GRAY -> System.arraycopy(rows[0], 0, target, at, width);
            case YCC, YCCK -> fromYcc(rows[0], rows[1], rows[2], width, target, at);
            case RGB, CMYK -> {
                for (int x = 0; x < width; x++) {
                    for (int channel = 0; channel < 3; channel++) {
                        target[at + 3 * x + channel] = rows[channel][x];
                    }
                }
            }
        }
        if (rows.length == 4) {
            // Adobe stores inks inverted, and the step through YCC inverts three of them again.
            int inversion = this == CMYK ? 0xff : 0;
            for (int i = 0; i < 3 * width; i++) {
                int white = rows[3][i / 3] & 0xff;
                int ink = (target[at + i] & 0xff) ^ inversion;
                target[at + i] = (byte) (white - Channels.multiply(ink, white, 0xff));
            }
        }
    }

    private static void fromYcc(byte[] luma, byte[] blue, byte[] red, int width, byte[] target, int at) {
        int last = width - 1;
        for (int x = 0; x < last; x++) {
            Bytes.putInt(target, at + 3 * x, pixel(luma[x], blue[x], red[x]));
        }
        int pixel = pixel(luma[last], blue[last], red[last]);
        Bytes.putShort(target, at + 3 * last, (short) pixel);
        target[at + 3 * last + 2] = (byte) (pixel >> 16);
    }

    private static int pixel(byte luma, byte blue, byte red) {
        long color = (luma & 0xff) * EACH + FROM_BLUE[blue & 0xff] + FROM_RED[red & 0xff];
        if ((color & 0xff00 * EACH) != 0) {
            // With 256 added, bit 9 marks a channel that is too large, and bit 8 one that is in range.
            color += 0x100 * EACH;
            color = (color & 0xff * (color >>> 8 & EACH)) | 0xff * (color >>> 9 & EACH);
        }
        return (int) (color >>> 32) | ((int) color >>> 8 & 0xff00);
    }
}
