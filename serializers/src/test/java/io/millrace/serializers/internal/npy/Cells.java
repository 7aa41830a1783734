package io.millrace.serializers.internal.npy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.serializers.internal.decoding.ColumnDecoder;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.internal.layout.Bits;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.values.JavaValues;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Makes cells and columns of them, and spells decoded rows as the samples do. */
final class Cells {
    static final long CELL_LIMIT = 1 << 20;

    private Cells() {}

    static ReaderMemory memory() {
        return new ReaderMemory(64 << 20, CELL_LIMIT);
    }

    static ColumnType typeOf(byte[] cell) {
        return ArrayHeaders.typeOf(cell, 0, cell.length, memory());
    }

    static byte[] npy(String descr, String shape, byte[] values) {
        return npy("{'descr': '" + descr + "', 'fortran_order': False, 'shape': " + shape + ", }", values);
    }

    static byte[] npy(String header, byte[] values) {
        String text = header + " ".repeat(Math.floorMod(-11 - header.length(), 64)) + "\n";
        return ByteBuffer.allocate(10 + text.length() + values.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put("\223NUMPY\1\0".getBytes(ISO_8859_1))
                .putShort((short) text.length())
                .put(text.getBytes(ISO_8859_1))
                .put(values)
                .array();
    }

    static byte[] longs(long... values) {
        ByteBuffer bytes = ByteBuffer.allocate(8 * values.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asLongBuffer().put(values);
        return bytes.array();
    }

    /** The JDK puts sizes after the data, where NumPy puts them before. */
    static byte[] zip(byte[] content, String... names) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.setComment("a comment");
            for (String name : names) {
                ZipEntry entry = new ZipEntry(name);
                entry.setTime(1L << 40);
                zip.putNextEntry(entry);
                zip.write(content);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** A slice of a longer column. A null stands for a null row. */
    static BytesData column(byte[]... cells) {
        ByteArrayOutputStream values = new ByteArrayOutputStream();
        values.writeBytes(new byte[3]);
        int[] offsets = new int[cells.length + 2];
        offsets[1] = 3;
        byte[] validity = new byte[Bits.bytesFor(cells.length + 1)];
        for (int row = 0; row < cells.length; row++) {
            if (cells[row] != null) {
                values.writeBytes(cells[row]);
                Bits.set(validity, row + 1);
            }
            offsets[row + 2] = values.size();
        }
        return new BytesData(offsets, values.toByteArray(), validity, 1, cells.length);
    }

    static List<String> decode(ColumnType type, byte[]... cells) {
        try (ColumnDecoder decoder = new ArrayDecoding(type).open(memory())) {
            return spell(type, decoder.decode(column(cells)));
        }
    }

    static List<String> spell(ColumnType type, ColumnData decoded) {
        return IntStream.range(0, decoded.length())
                .mapToObj(row -> spell(JavaValues.get(type, decoded, row)))
                .toList();
    }

    private static String spell(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(Cells::spell).collect(Collectors.joining(",", "[", "]"));
        } else if (value instanceof String text) {
            return spell(UTF_8.encode(text));
        } else if (value instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.get(bytes);
            return "x" + HexFormat.of().formatHex(bytes);
        } else if (value instanceof LocalDateTime time) {
            return Long.toString(time.toEpochSecond(ZoneOffset.UTC) * 1_000_000_000 + time.getNano());
        }
        return String.valueOf(value);
    }
}
