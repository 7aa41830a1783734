package io.millrace.serializers.internal.images;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.internal.decoding.ColumnDecoder;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.internal.layout.BadRowException;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedImagesTest {
    private static final String NAMES = "io.millrace.serializers.internal.images.Images#names";
    private static final int PNG_HEADER_END = 33;

    private static void assertRefused(byte[] cell, String finding) {
        assertThatThrownBy(() -> Images.pixels(Images.WIDE_RGBA, cell))
                .isInstanceOf(BadRowException.class)
                .hasMessageContaining(finding);
    }

    private static byte[] jpegClaiming(String name, int frameMarker, int side) {
        byte[] jpeg = Images.fixture(name);
        ByteBuffer.wrap(jpeg).putInt(Images.find(jpeg, frameMarker) + 5, side << 16 | side);
        return jpeg;
    }

    @ParameterizedTest
    @ValueSource(strings = {"444.jpg", "restarts.jpg", "progressive.jpg", "rgb-8-adam7.png"})
    void anImageCutAnywhereIsRefusedThoughItsRestFollowsInTheBuffer(String name) {
        byte[] cell = Images.fixture(name);
        ColumnDecoder decoder = Images.RGB.open(Images.memory());
        for (int length = 8; length < cell.length; length++) {
            BytesData cut = new BytesData(new int[] {0, length}, cell, null, 0, 1);
            assertThatThrownBy(() -> decoder.decode(cut)).hasMessageContaining("cut short");
        }
    }

    @Test
    void aJpegThatIsClosedEarlyIsNotFilledWithGray() {
        byte[] jpeg = Images.fixture("420.jpg");
        byte[] scans = Images.fixture("three-scans.jpg");
        byte[] end = Images.bytes(0xff, 0xd9);
        int lastScan = new String(scans, StandardCharsets.ISO_8859_1).lastIndexOf("\377\332");

        assertRefused(Images.insert(jpeg, jpeg.length - 100, end), "ends before its pixels do");
        assertRefused(Images.insert(scans, lastScan, end), "before each component has had a scan");
    }

    @Test
    void aJpegThatLacksARestartIntervalIsRefused() {
        byte[] jpeg = Images.fixture("restarts.jpg");
        byte[] rest = Arrays.copyOfRange(jpeg, Images.find(jpeg, 0xd2), jpeg.length);

        assertRefused(Images.join(Arrays.copyOf(jpeg, Images.find(jpeg, 0xd1)), rest), "restart marker is missing");
    }

    @Test
    void scansCannotBeRepeatedToWasteTime() {
        byte[] jpeg = Images.fixture("progressive.jpg");
        byte[] scans = Arrays.copyOfRange(jpeg, Images.find(jpeg, 0xda), jpeg.length - 2);

        assertRefused(Images.insert(jpeg, jpeg.length - 2, scans), "repeated or out of order");
    }

    @Test
    void aPngWithAnyByteChangedIsRefused() {
        for (int at = 0; at < Images.fixture("palette-4-trns.png").length; at++) {
            byte[] png = Images.fixture("palette-4-trns.png");
            png[at] ^= 0x10;
            assertRefused(png, "PNG");
        }
    }

    @Test
    void aPngsPixelsAreCheckedBehindTheChunksChecksums() {
        byte[] rows = Images.deflate(Images.bytes(0, 1, 2));
        byte[] wrongSum = rows.clone();
        wrongSum[rows.length - 1]++;

        assertRefused(Images.grayPng(1, 2, 8, wrongSum), "do not inflate");
        assertRefused(Images.grayPng(1, 2, 8, Arrays.copyOf(rows, rows.length - 4)), "end early");
        assertRefused(Images.grayPng(2, 2, 8, rows), "fewer pixels");
        assertRefused(Images.grayPng(1, 2, 8, Images.deflate(new byte[4 << 20])), "far more pixels");
    }

    @Test
    void aHugeSizeIsRefusedFromTheHeaderEvenIfTheResultWouldBeSmall() {
        List<byte[]> bombs = List.of(
                Images.grayPng(60_000, 60_000, 1, Bytes.EMPTY),
                Images.grayPng(Integer.MAX_VALUE, Integer.MAX_VALUE, 16, Bytes.EMPTY),
                jpegClaiming("444.jpg", 0xc0, 60_000),
                jpegClaiming("progressive.jpg", 0xc2, 60_000));
        for (ImageDecoding decoding : List.of(Images.WIDE_RGBA, Images.WIDE_RGBA.resizedTo(2, 2))) {
            for (byte[] bomb : bombs) {
                // Any allocation but that of the small result would fail with another message.
                assertThatThrownBy(() -> Images.decode(decoding, bomb, new ReaderMemory(100)))
                        .hasMessageContainingAll("would expand to", "max-cell-size");
            }
        }
    }

    @Test
    void workingBuffersKeepToTheLimitOfACell() {
        byte[] tall = Images.grayPng(100_000, 1, 8, Images.deflate(new byte[200_000]));
        byte[] progressive = jpegClaiming("progressive.jpg", 0xc2, 1);

        assertThatThrownBy(() -> Images.pixels(Images.RGB.resizedTo(1, 1000), tall))
                .hasMessageContaining("resizing it would expand to");
        assertThatThrownBy(() -> Images.decode(Images.RGB, progressive, new ReaderMemory(1 << 20, 300)))
                .hasMessageContaining("its progressive scans would expand to");
    }

    @ParameterizedTest
    @ValueSource(strings = {"zTXt", "iCCP"})
    void textAndProfilesAreNeverInflated(String type) {
        byte[] png = Images.fixture("rgb-8.png");
        byte[] bomb = Images.chunk(type, Images.join(Images.bytes('k', 0, 0), Images.deflate(new byte[16 << 20])));

        ColumnData decoded =
                Images.decode(Images.RGB, Images.insert(png, PNG_HEADER_END, bomb), new ReaderMemory(1 << 20, 1000));

        assertThat(Images.values(decoded)).isEqualTo(Images.pixels(Images.RGB, png));
    }

    @ParameterizedTest
    @MethodSource(NAMES)
    void randomDamageGivesPixelsOrAClearError(String name) {
        Random random = new Random(name.hashCode());
        byte[] sound = Images.fixture(name);
        ReaderMemory memory = new ReaderMemory(16 << 20, 1 << 20);
        for (int round = 0; round < 500; round++) {
            byte[] cell = name.endsWith("png") ? damageBehindChecksums(sound, random) : damage(sound, random);
            String description = Objects.toString(ImageHeaders.read(cell, 0, cell.length), null);
            try {
                Images.decode(round % 2 == 0 ? Images.WIDE_RGBA : Images.RGB.resizedTo(5, 9), cell, memory);
                assertThat(description).isNotNull();
            } catch (BadRowException e) {
                assertThat(e).hasMessageStartingWith("cannot be decoded: ");
            }
            memory.endBatch();
        }
        memory.check(16 << 20, "all that the reader may hold");
    }

    private static byte[] damage(byte[] sound, Random random) {
        byte[] cell = sound.clone();
        for (int count = 1 + random.nextInt(3); count > 0 && cell.length > 0; count--) {
            int at = random.nextInt(random.nextBoolean() ? cell.length : Math.min(cell.length, 250));
            switch (random.nextInt(6)) {
                case 0 -> cell[at] = (byte) random.nextInt(256);
                case 1 -> cell[at] = (byte) (random.nextInt(6) - 1);
                case 2 -> cell = Images.insert(cell, at, Images.bytes(0xff, 0xc0 + random.nextInt(64)));
                case 3 ->
                    cell = Images.join(
                            Arrays.copyOf(cell, at),
                            Arrays.copyOfRange(cell, Math.min(at + random.nextInt(20), cell.length), cell.length));
                default -> cell[at] ^= (byte) (1 << random.nextInt(8));
            }
        }
        return cell;
    }

    private static byte[] damageBehindChecksums(byte[] png, Random random) {
        byte[] cell = Arrays.copyOf(png, 8);
        for (int at = 8; at < png.length; ) {
            int length = ByteBuffer.wrap(png).getInt(at);
            byte[] content = Arrays.copyOfRange(png, at + 8, at + 8 + length);
            String type = new String(png, at + 4, 4, StandardCharsets.ISO_8859_1);
            cell = Images.join(cell, Images.chunk(type, random.nextInt(6) == 0 ? damage(content, random) : content));
            at += length + 12;
        }
        return cell;
    }
}
