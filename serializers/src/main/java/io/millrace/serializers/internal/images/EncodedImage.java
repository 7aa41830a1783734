package io.millrace.serializers.internal.images;

/** A cell whose header has been read. */
sealed interface EncodedImage permits Jpeg, Png {
    ImageHeader header();

    /** Writes the header's {@link ImageHeader#raster}, and nothing beyond it. It may be called once. */
    void decode(byte[] target, int at, Workspace workspace);
}
