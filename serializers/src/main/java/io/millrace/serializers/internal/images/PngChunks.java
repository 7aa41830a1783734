package io.millrace.serializers.internal.images;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.tensors.internal.layout.Bytes;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;

/** Steps through the chunks of a PNG. */
final class PngChunks {
    private static final int SIGNATURE_BYTES = 8;

    private final byte[] cell;
    private final int end;
    private int next;
    private int start;
    private int length;
    private String type = "";

    PngChunks(byte[] cell, int from, int cellLength) {
        this.cell = cell;
        end = from + cellLength;
        next = from + SIGNATURE_BYTES;
    }

    /** Moves to the next chunk, which is then known to be whole. */
    void advance() {
        length = end - next < 12 ? -1 : bigEndian(next);
        if (length < 0 || length > end - next - 12) {
            throw new BadDataException("the PNG is cut short.");
        }
        type = new String(cell, next + 4, 4, StandardCharsets.ISO_8859_1);
        start = next + 8;
        next = start + length + 4;
    }

    void verify() {
        CRC32 crc = new CRC32();
        crc.update(cell, start - 4, length + 4);
        if ((int) crc.getValue() != bigEndian(start + length)) {
            throw damaged("its " + printableType() + " chunk fails its checksum");
        }
    }

    boolean is(String name) {
        return type.equals(name);
    }

    /** Whether the chunk's type says that a decoder must understand it. */
    boolean isCritical() {
        return (type.charAt(0) & 0x20) == 0;
    }

    String printableType() {
        return type.replaceAll("[^A-Za-z]", "?");
    }

    int length() {
        return length;
    }

    ByteBuffer content() {
        return ByteBuffer.wrap(cell, start, length).slice();
    }

    static BadDataException damaged(String finding) {
        return new BadDataException("the PNG is damaged: " + finding + ".");
    }

    private int bigEndian(int at) {
        return Integer.reverseBytes(Bytes.getInt(cell, at));
    }
}
