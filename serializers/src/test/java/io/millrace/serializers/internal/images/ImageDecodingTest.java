package io.millrace.serializers.internal.images;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorType;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImageDecodingTest {
    private static final int OPEN = TensorType.OPEN;

    private static TensorType uint8(int... shape) {
        return TensorType.of(ScalarType.UINT8, shape);
    }

    @Test
    void aTypeThatNoImageHasIsRefused() {
        assertThatThrownBy(() -> ImageDecoding.stored(uint8(784))).hasMessageContaining("2 or 3 dimensions");
        assertThatThrownBy(() -> ImageDecoding.converted(ScalarType.FLOAT32, 3))
                .hasMessageContaining("uint8 or uint16");
        assertThatThrownBy(() -> ImageDecoding.converted(ScalarType.UINT8, 2)).hasMessageContaining("1, 3 or 4");
        assertThatThrownBy(() -> Images.RGB.resizedTo(0, 5)).hasMessageContaining("cannot be resized to 0x5");
    }

    @Test
    void storedGrayMayBeDeclaredWithOneChannel() {
        byte[] png = Images.fixture("gray-8.png");

        assertThat(Images.shapes(Images.decode(ImageDecoding.stored(uint8(OPEN, OPEN, 1)), png, Images.memory())))
                .containsExactly(10, 11, 1);
    }

    @Test
    void aStoredImageMustFitItsDeclaredType() {
        byte[] png = Images.fixture("gray-8.png");

        assertThatThrownBy(() -> Images.pixels(ImageDecoding.stored(uint8(OPEN, OPEN, 3)), png))
                .hasMessageContaining("does not fit the declared shape ?x?x3");
        assertThatThrownBy(() -> Images.pixels(ImageDecoding.stored(uint8(11, 10)), png))
                .hasMessageContaining("has the shape 10x11");
        assertThatThrownBy(() -> Images.pixels(ImageDecoding.stored(TensorType.of(ScalarType.UINT16, 10, 11)), png))
                .hasMessageContaining("8 bits and not the declared 16");
    }

    @Test
    void wideSamplesAreNeverCutDown() {
        assertThatThrownBy(() -> Images.pixels(Images.RGB, Images.fixture("rgb-16.png")))
                .hasMessage("cannot be decoded: it is a 16-bit RGB PNG of 10x11, whose values do not fit in uint8."
                        + " Decode the column as image:uint16");
    }

    @ParameterizedTest
    @CsvSource({"RIFF....WEBPVP8, a WebP image", "GIF89a, a GIF image", "....ftypavif, an AVIF image", "abc, 61 62 63"})
    void otherFormatsAreRefusedByName(String start, String name) {
        byte[] cell = start.getBytes(StandardCharsets.US_ASCII);

        assertThatThrownBy(() -> Images.pixels(Images.RGB, cell)).hasMessageContaining(name);
        assertThat(Objects.toString(ImageHeaders.read(cell, 0, cell.length), null))
                .isNull();
    }

    @ParameterizedTest
    @CsvSource({"1, 0xc9, arithmetic coding", "1, 0xc3, lossless", "4, 12, 12 bits"})
    void rareKindsOfJpegAreRefusedByName(int offset, int value, String name) {
        byte[] jpeg = Images.fixture("444.jpg");
        jpeg[Images.find(jpeg, 0xc0) + offset] = (byte) value;

        assertThatThrownBy(() -> Images.pixels(Images.RGB, jpeg)).hasMessageContainingAll(name, "not supported");
    }

    @ParameterizedTest
    @CsvSource({
        "420.jpg, a 70x83 RGB JPEG, 3, 1",
        "cmyk.jpg, an 11x13 CMYK JPEG, 3, 1",
        "gray-16.png, a 16-bit gray PNG of 10x11, 1, 2",
        "palette-4-trns.png, a 10x11 palette PNG, 4, 1"
    })
    void aHeaderSaysWhatTheImageIs(String name, String description, int channels, int sampleBytes) {
        byte[] cell = Images.join(new byte[3], Images.fixture(name));
        ImageHeader header = requireNonNull(ImageHeaders.read(cell, 3, cell.length - 3));

        assertThat(Objects.toString(ImageHeaders.read(cell, 3, cell.length - 3), null))
                .isEqualTo(description);
        assertThat(header.channels()).isEqualTo(channels);
        assertThat(header.sampleBytes()).isEqualTo(sampleBytes);
    }
}
