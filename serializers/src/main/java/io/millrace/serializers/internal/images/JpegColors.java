package io.millrace.serializers.internal.images;

import java.util.List;

/** What a JPEG's components stand for, and how they become gray or RGB. */
enum JpegColors {
    GRAY,
    YCC,
    RGB,
    CMYK,
    YCCK;

    static final int NO_ADOBE_SEGMENT = -1;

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

    /** Writes pixels from the samples of each component. */
    void convert(byte[][] samples, int count, JpegYcc ycc, byte[] target, int at) {
        switch (this) {
            case GRAY -> System.arraycopy(samples[0], 0, target, at, count);
            case YCC, YCCK -> ycc.toRgb(samples, count, target, at);
            case RGB, CMYK -> {
                for (int x = 0; x < count; x++) {
                    for (int channel = 0; channel < 3; channel++) {
                        target[at + 3 * x + channel] = samples[channel][x];
                    }
                }
            }
        }
        if (samples.length == 4) {
            // Adobe stores inks inverted, and the step through YCC inverts three of them again.
            int inversion = this == CMYK ? 0xff : 0;
            for (int i = 0; i < 3 * count; i++) {
                int white = samples[3][i / 3] & 0xff;
                int ink = (target[at + i] & 0xff) ^ inversion;
                target[at + i] = (byte) (white - Channels.multiply(ink, white, 0xff));
            }
        }
    }
}
