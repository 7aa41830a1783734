package io.millrace.serializers.internal.io;

import java.util.Arrays;

/**
 * Walks Thrift's compact protocol, in which Parquet stores its metadata. Unlike the library's readers, it allocates
 * nothing for a length that damaged bytes claim, and leaves binary values as they are.
 */
public final class Thrift {
    public static final int TRUE = 1;
    public static final int FALSE = 2;
    public static final int I32 = 5;
    public static final int I64 = 6;
    public static final int BINARY = 8;
    public static final int LIST = 9;
    public static final int STRUCT = 12;

    private static final int DEEPEST = 16;

    /** Reads the value of a field that it knows, and otherwise returns false. */
    public interface Fields {
        boolean read(int field, int kind);
    }

    private Thrift() {}

    public static void struct(ByteCursor input, Fields fields) {
        struct(input, fields, 0);
    }

    /** Reads a list's head, and returns how many elements follow. Each takes at least a byte. */
    public static int list(ByteCursor input) {
        return size(input, input.readByte());
    }

    public static byte[] binary(ByteCursor input) {
        int start = input.take(input.readVarint());
        return Arrays.copyOfRange(input.bytes(), start, input.position());
    }

    private static void struct(ByteCursor input, Fields fields, int depth) {
        int field = 0;
        for (int head = input.readByte(); head != 0; head = input.readByte()) {
            field = (head >>> 4) == 0 ? (int) input.readZigZag() : field + (head >>> 4);
            int kind = head & 0xF;
            // A boolean field has its value in its head, whereas a boolean in a list takes a byte.
            if (!fields.read(field, kind) && kind != TRUE && kind != FALSE) {
                skip(input, kind, depth);
            }
        }
    }

    private static int size(ByteCursor input, int head) {
        long size = (head >>> 4) == 15 ? input.readVarint() : head >>> 4;
        if (size < 0 || size > input.remaining()) {
            throw BadDataException.damaged("a list claims " + size + " elements in " + input.remaining() + " bytes");
        }
        return (int) size;
    }

    private static void skip(ByteCursor input, int kind, int depth) {
        if (depth > DEEPEST) {
            throw BadDataException.damaged("its metadata is nested too deeply");
        }
        switch (kind) {
            case TRUE, FALSE, 3 -> input.take(1);
            case 4, I32, I64 -> input.readVarint();
            case 7 -> input.take(8);
            case BINARY -> input.take(input.readVarint());
            case LIST, 10 -> {
                int head = input.readByte();
                for (int left = size(input, head); left > 0; left--) {
                    skip(input, head & 0xF, depth + 1);
                }
            }
            case STRUCT -> struct(input, (field, inner) -> false, depth + 1);
            default -> throw BadDataException.damaged("its metadata holds a field of the unknown kind " + kind);
        }
    }
}
