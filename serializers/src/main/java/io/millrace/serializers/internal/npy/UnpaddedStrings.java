package io.millrace.serializers.internal.npy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.BytesData;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;

/** Collects NumPy's padded strings as a column. Like NumPy, it drops the NULs at a string's end and keeps the rest. */
final class UnpaddedStrings {
    private final boolean text;
    private final ReaderMemory memory;
    private int[] offsets = new int[1];
    private byte[] bytes = Bytes.EMPTY;
    private int count;
    private int size;

    /** In a column of text, bytes must be UTF-8. */
    UnpaddedStrings(boolean text, ReaderMemory memory) {
        this.text = text;
        this.memory = memory;
    }

    void addEmpty(int strings) {
        reserveOffsets(strings);
        Arrays.fill(offsets, count + 1, count + 1 + strings, size);
        count += strings;
    }

    /** Adds strings that lie end to end, little-endian. */
    void add(byte[] padded, int strings, Dtype dtype) {
        reserveOffsets(strings);
        boolean wide = dtype.kind() == 'U';
        for (int i = 0; i < strings; i++) {
            int from = i * dtype.size();
            int to = from + dtype.size();
            while (to - from >= 4 && Bytes.getInt(padded, to - 4) == 0) {
                to -= 4;
            }
            while (!wide && to > from && padded[to - 1] == 0) {
                to--;
            }
            long needed = (long) size + to - from;
            if (needed > bytes.length) {
                bytes = memory.grow(bytes, Math.max(needed, bytes.length * 3L / 2));
            }
            if (wide) {
                for (int at = from; at < to; at += 4) {
                    addCodePoint(Bytes.getInt(padded, at));
                }
            } else {
                addBytes(padded, from, to - from);
            }
            offsets[++count] = size;
        }
    }

    BytesData finish() {
        // Whoever holds the batch counts its values, so it should not carry much unused room.
        return new BytesData(
                offsets.length - count > count / 8 + 16 ? Arrays.copyOf(offsets, count + 1) : offsets,
                bytes.length - size > size / 8 + 64 ? Arrays.copyOf(bytes, size) : bytes,
                null,
                0,
                count);
    }

    private void reserveOffsets(int strings) {
        long needed = count + 1L + strings;
        if (needed > offsets.length) {
            offsets = memory.grow(offsets, Math.max(needed, offsets.length * 3L / 2));
        }
    }

    private void addBytes(byte[] source, int from, int length) {
        if (text) {
            try {
                UTF_8.newDecoder().decode(ByteBuffer.wrap(source, from, length));
            } catch (CharacterCodingException e) {
                throw new BadDataException("it holds bytes that are not UTF-8, and the column is of strings.");
            }
        }
        System.arraycopy(source, from, bytes, size, length);
        size += length;
    }

    private void addCodePoint(int code) {
        if (code >= 0 && code < 0x80) {
            bytes[size++] = (byte) code;
            return;
        } else if (!Character.isValidCodePoint(code) || (code >= 0xD800 && code <= 0xDFFF)) {
            throw new BadDataException("it holds the code 0x" + Integer.toHexString(code)
                    + ", which is not a Unicode character and has no form in UTF-8.");
        }
        int more = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
        bytes[size++] = (byte) ((0xFF80 >> more) | (code >> (6 * more)));
        for (int shift = 6 * (more - 1); shift >= 0; shift -= 6) {
            bytes[size++] = (byte) (0x80 | ((code >> shift) & 0x3F));
        }
    }
}
