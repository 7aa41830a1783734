package io.millrace.serializers.internal.images;

/**
 * What an image says of itself.
 *
 * @param depth the bits of a stored sample
 * @param transparent whether a PNG without an alpha channel names transparent colors
 */
public record ImageHeader(String format, int height, int width, Colors colors, int depth, boolean transparent) {
    /** What a stored pixel holds. */
    public enum Colors {
        GRAY("gray", 1),
        GRAY_ALPHA("gray and alpha", 2),
        PALETTE("palette", 3),
        RGB("RGB", 3),
        RGBA("RGBA", 4),
        CMYK("CMYK", 3);

        private final String label;
        private final int decodedChannels;

        Colors(String label, int decodedChannels) {
            this.label = label;
            this.decodedChannels = decodedChannels;
        }
    }

    /** The channels that OpenCV reads from the image: 1 for gray, 3 for RGB or 4 for RGBA. */
    public int channels() {
        return switch (colors) {
            case GRAY -> 1;
            case GRAY_ALPHA -> 4;
            default -> raster().channels();
        };
    }

    /** 2 for an image that needs uint16, else 1. */
    public int sampleBytes() {
        return depth > 8 ? 2 : 1;
    }

    /** The pixels as they leave the decoder. */
    Raster raster() {
        return new Raster(height, width, colors.decodedChannels + (transparent ? 1 : 0), sampleBytes());
    }

    /** Such as "a 480x640 RGB JPEG". The height comes first, as in a shape. */
    @Override
    public String toString() {
        String size = height + "x" + width;
        String kind = colors.label + " " + format;
        if (depth > 8) {
            return "a " + depth + "-bit " + kind + " of " + size;
        }
        boolean vowel = size.matches("(8\\d*|1[18](\\d{3})*)x.*");
        return (vowel ? "an " : "a ") + size + " " + kind;
    }
}
