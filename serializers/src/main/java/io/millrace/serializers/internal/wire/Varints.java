package io.millrace.serializers.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Numbers in as few bytes as they need, and strings of any length. */
public final class Varints {
    private Varints() {}

    public static void write(DataOutput out, long value) throws IOException {
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            out.writeByte((int) (rest & 0x7F) | 0x80);
            rest >>>= 7;
        }
        out.writeByte((int) rest);
    }

    public static long readLong(DataInput in) throws IOException {
        long value = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            int next = in.readUnsignedByte();
            value |= (long) (next & 0x7F) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw new IOException("A stored number runs on for more than 64 bits");
    }

    /** Reads a number from 0 to {@code Integer.MAX_VALUE}. */
    public static int readInt(DataInput in) throws IOException {
        long value = readLong(in);
        if (value < 0 || value > Integer.MAX_VALUE) {
            throw new IOException("A stored count of " + value + " is out of range");
        }
        return (int) value;
    }

    public static void writeString(DataOutput out, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        write(out, bytes.length);
        out.write(bytes);
    }

    public static String readString(DataInput in) throws IOException {
        byte[] bytes = new byte[readInt(in)];
        in.readFully(bytes);
        return new String(bytes, UTF_8);
    }
}
