package io.millrace.serializers.internal.io;

import io.millrace.tensors.internal.layout.Bytes;

/** Reads forward through a range of an array, and never past its end. */
public final class ByteCursor {
    private final byte[] bytes;
    private final int end;
    private int position;

    public ByteCursor(byte[] bytes, int from, int end) {
        this.bytes = bytes;
        this.position = from;
        this.end = end;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int position() {
        return position;
    }

    public int remaining() {
        return end - position;
    }

    /** Steps over some bytes, and returns where they begin. */
    public int take(long count) {
        if (count < 0 || count > end - position) {
            throw BadDataException.damaged("a page ends " + remaining() + " bytes into an item of " + count);
        }
        int start = position;
        position += (int) count;
        return start;
    }

    /** Steps over some bytes, and returns a cursor for them. */
    public ByteCursor split(long count) {
        int start = take(count);
        return new ByteCursor(bytes, start, position);
    }

    public ByteCursor duplicate() {
        return new ByteCursor(bytes, position, end);
    }

    public int readByte() {
        return bytes[take(1)] & 0xFF;
    }

    public int readInt() {
        return Bytes.getInt(bytes, take(4));
    }

    /** An unsigned LEB128 number. */
    public long readVarint() {
        long value = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            int next = readByte();
            value |= (long) (next & 0x7F) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw BadDataException.damaged("a number runs on for more than 64 bits");
    }

    public long readZigZag() {
        long value = readVarint();
        return (value >>> 1) ^ -(value & 1);
    }
}
