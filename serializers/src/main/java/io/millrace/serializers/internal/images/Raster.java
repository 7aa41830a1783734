package io.millrace.serializers.internal.images;

import io.millrace.tensors.internal.layout.Bytes;

/** The layout of pixels: row by row, with a pixel's channels together, and 16-bit samples little-endian. */
record Raster(int height, int width, int channels, int sampleBytes) {
    /** The size, or {@code Long.MAX_VALUE} if it is more. */
    long bytes() {
        return (long) ((double) height * width * pixelBytes());
    }

    int pixelBytes() {
        return channels * sampleBytes;
    }

    int rowBytes() {
        return width * pixelBytes();
    }

    int maxSample() {
        return sampleBytes == 1 ? 0xff : 0xffff;
    }

    Raster withSize(int newHeight, int newWidth) {
        return new Raster(newHeight, newWidth, channels, sampleBytes);
    }

    /** A sample of the pixel that begins at a byte. */
    int get(byte[] pixels, int at, int channel) {
        return sampleBytes == 1 ? pixels[at + channel] & 0xff : Bytes.getShort(pixels, at + 2 * channel) & 0xffff;
    }

    void put(byte[] pixels, int at, int channel, int sample) {
        if (sampleBytes == 1) {
            pixels[at + channel] = (byte) sample;
        } else {
            Bytes.putShort(pixels, at + 2 * channel, (short) sample);
        }
    }
}
