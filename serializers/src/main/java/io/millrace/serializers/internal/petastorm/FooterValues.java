package io.millrace.serializers.internal.petastorm;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ByteCursor;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.internal.layout.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds a value of a Parquet footer's key-value metadata, as its raw bytes. The library's structures decode values as
 * UTF-8, which destroys a binary pickle, so this walks Thrift's compact protocol. The field numbers are those of
 * parquet.thrift.
 */
final class FooterValues {
    private static final int MAGIC = 0x31524150;
    private static final int TRAILER = 8;
    private static final int KEY_VALUE_METADATA = 5;
    private static final int DEEPEST = 16;

    private static final int TRUE = 1;
    private static final int FALSE = 2;
    private static final int BINARY = 8;
    private static final int LIST = 9;
    private static final int STRUCT = 12;

    private FooterValues() {}

    static byte @Nullable [] find(InputFile file, String key, ReaderMemory memory) {
        byte[] trailer = new byte[TRAILER];
        if (file.length() >= TRAILER + 4) {
            file.read(file.length() - TRAILER, trailer, 0, TRAILER);
        }
        int size = Bytes.getInt(trailer, 0);
        if (Bytes.getInt(trailer, 4) != MAGIC) {
            throw BadDataException.damaged("it does not end as a Parquet file does");
        } else if (size <= 0 || size > file.length() - TRAILER - 4) {
            throw BadDataException.damaged("its footer claims " + size + " bytes in a file of " + file.length());
        }
        // The value is copied out of the footer.
        memory.check(2L * size, "its footer");
        byte[] footer = memory.grow(Bytes.EMPTY, size);
        file.read(file.length() - TRAILER - size, footer, 0, size);
        try {
            return find(new ByteCursor(footer, 0, size), key.getBytes(UTF_8));
        } catch (BadDataException e) {
            // The cursor's own messages speak of pages.
            throw BadDataException.damaged("its footer cannot be parsed");
        }
    }

    private static byte @Nullable [] find(ByteCursor input, byte[] key) {
        long field = 0;
        byte[] found = null;
        boolean hasSchema = false;
        for (int head = input.readByte(); head != 0; head = input.readByte()) {
            field = nextField(input, head, field);
            hasSchema |= field == 2 && (head & 0xF) == LIST;
            if (field == KEY_VALUE_METADATA && (head & 0xF) == LIST) {
                for (long left = listSize(input, input.readByte()); left > 0; left--) {
                    byte[] value = valueOfPair(input, key);
                    found = value == null ? found : value;
                }
            } else {
                skipField(input, head, 0);
            }
        }
        if (!hasSchema) {
            throw BadDataException.damaged("the schema is missing");
        }
        return found;
    }

    private static byte @Nullable [] valueOfPair(ByteCursor input, byte[] key) {
        boolean matches = false;
        int from = 0;
        int to = 0;
        long field = 0;
        for (int head = input.readByte(); head != 0; head = input.readByte()) {
            field = nextField(input, head, field);
            if (field == 1 && (head & 0xF) == BINARY) {
                int start = input.take(input.readVarint());
                matches = Arrays.equals(input.bytes(), start, input.position(), key, 0, key.length);
            } else if (field == 2 && (head & 0xF) == BINARY) {
                from = input.take(input.readVarint());
                to = input.position();
            } else {
                skipField(input, head, 0);
            }
        }
        return matches ? Arrays.copyOfRange(input.bytes(), from, to) : null;
    }

    private static long nextField(ByteCursor input, int head, long last) {
        return (head >>> 4) == 0 ? input.readZigZag() : last + (head >>> 4);
    }

    private static long listSize(ByteCursor input, int head) {
        return (head >>> 4) == 15 ? input.readVarint() : head >>> 4;
    }

    /** A boolean field has its value in its head, whereas a boolean in a list takes a byte. */
    private static void skipField(ByteCursor input, int head, int depth) {
        if ((head & 0xF) != TRUE && (head & 0xF) != FALSE) {
            skip(input, head & 0xF, depth);
        }
    }

    private static void skip(ByteCursor input, int kind, int depth) {
        if (depth > DEEPEST) {
            throw BadDataException.damaged("structures are nested too deeply");
        }
        switch (kind) {
            case TRUE, FALSE, 3 -> input.take(1);
            case 4, 5, 6 -> input.readVarint();
            case 7 -> input.take(8);
            case BINARY -> input.take(input.readVarint());
            case LIST, 10 -> {
                int head = input.readByte();
                for (long left = listSize(input, head); left > 0; left--) {
                    skip(input, head & 0xF, depth + 1);
                }
            }
            case STRUCT -> {
                for (int head = input.readByte(); head != 0; head = input.readByte()) {
                    nextField(input, head, 0);
                    skipField(input, head, depth + 1);
                }
            }
            default -> throw BadDataException.damaged("a field is of the unknown kind " + kind);
        }
    }
}
