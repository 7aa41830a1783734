package io.millrace.serializers.internal.images;

import static java.util.Objects.requireNonNull;

import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.FixedListData;
import io.millrace.tensors.internal.layout.ListData;
import io.millrace.tensors.internal.layout.StructData;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.DeflaterOutputStream;

/** The images that {@code make_fixtures.py} wrote, and ways to make, alter and decode cells. */
final class Images {
    static final ImageDecoding RGB = ImageDecoding.converted(ScalarType.UINT8, 3);
    static final ImageDecoding WIDE_RGBA = ImageDecoding.converted(ScalarType.UINT16, 4);

    private Images() {}

    static byte[] fixture(String name) {
        try (InputStream in = requireNonNull(Images.class.getResourceAsStream("/images/" + name))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Stream<String> expectations() {
        return new String(fixture("expected.tsv"), StandardCharsets.UTF_8).lines();
    }

    static Stream<String> names() {
        return expectations().map(line -> line.substring(0, line.indexOf('\t'))).distinct();
    }

    static ReaderMemory memory() {
        return new ReaderMemory(256 << 20);
    }

    /** An empty cell is a null. */
    static BytesData column(byte[]... cells) {
        int[] offsets = new int[cells.length + 1];
        byte[] validity = new byte[cells.length / 8 + 1];
        for (int i = 0; i < cells.length; i++) {
            offsets[i + 1] = offsets[i] + cells[i].length;
            validity[i / 8] |= (byte) (cells[i].length == 0 ? 0 : 1 << i % 8);
        }
        return new BytesData(offsets, join(cells), validity, 0, cells.length);
    }

    static ColumnData decode(ImageDecoding decoding, byte[] cell, ReaderMemory memory) {
        return decoding.open(memory).decode(new BytesData(new int[] {0, cell.length}, cell, null, 0, 1));
    }

    static byte[] pixels(ImageDecoding decoding, byte[] cell) {
        return values(decode(decoding, cell, memory()));
    }

    static byte[] values(ColumnData column) {
        ColumnData values = column instanceof StructData struct
                ? ((ListData) struct.children().get(0)).child()
                : ((FixedListData) column).child();
        return ((FixedData) values).values();
    }

    static int[] shapes(ColumnData column) {
        byte[] bytes = values(((StructData) column).children().get(1));
        int[] shapes = new int[bytes.length / 4];
        Arrays.setAll(shapes, i -> Bytes.getInt(bytes, 4 * i));
        return shapes;
    }

    static byte[] bytes(int... values) {
        byte[] bytes = new byte[values.length];
        for (int i = 0; i < values.length; i++) {
            bytes[i] = (byte) values[i];
        }
        return bytes;
    }

    static byte[] join(byte[]... parts) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Arrays.stream(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }

    static byte[] insert(byte[] cell, int at, byte[] extra) {
        return join(Arrays.copyOf(cell, at), extra, Arrays.copyOfRange(cell, at, cell.length));
    }

    /** Where a JPEG first has a marker. */
    static int find(byte[] jpeg, int marker) {
        return new String(jpeg, StandardCharsets.ISO_8859_1).indexOf("\377" + (char) marker);
    }

    static byte[] deflate(byte[] content) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (DeflaterOutputStream deflater = new DeflaterOutputStream(out)) {
            deflater.write(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    static byte[] chunk(String type, byte[] content) {
        byte[] body = join(type.getBytes(StandardCharsets.ISO_8859_1), content);
        return ByteBuffer.allocate(body.length + 8)
                .putInt(content.length)
                .put(body)
                .putInt((int) crc(body))
                .array();
    }

    static long crc(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return crc.getValue();
    }

    static byte[] grayPng(int height, int width, int depth, byte[] deflatedRows) {
        byte[] header = ByteBuffer.allocate(13)
                .putInt(width)
                .putInt(height)
                .put((byte) depth)
                .array();
        return join(
                bytes(0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'),
                chunk("IHDR", header),
                chunk("IDAT", deflatedRows),
                chunk("IEND", bytes()));
    }
}
