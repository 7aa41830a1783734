package io.millrace.serializers.internal.petastorm;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ByteCursor;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.serializers.internal.io.Thrift;
import io.millrace.tensors.internal.layout.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds a value of a Parquet footer's key-value metadata, as its raw bytes. The library's structures decode values as
 * UTF-8, which destroys a binary pickle, so this walks Thrift's compact protocol. The field numbers are those of
 * parquet.thrift.
 */
final class FooterValues {
    private static final int MAGIC = 0x31524150;
    private static final int TRAILER = 8;
    private static final int SCHEMA = 2;
    private static final int KEY_VALUE_METADATA = 5;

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
        List<byte[]> found = new ArrayList<>();
        BitSet lists = new BitSet();
        Thrift.struct(input, (field, kind) -> {
            if (kind != Thrift.LIST || (field != SCHEMA && field != KEY_VALUE_METADATA)) {
                return false;
            }
            lists.set(field);
            for (int left = field == SCHEMA ? 0 : Thrift.list(input); left > 0; left--) {
                byte[][] pair = readPair(input);
                if (Arrays.equals(pair[0], key)) {
                    found.add(pair[1]);
                }
            }
            return field != SCHEMA;
        });
        if (!lists.get(SCHEMA)) {
            throw BadDataException.damaged("the schema is missing");
        }
        return found.isEmpty() ? null : found.get(found.size() - 1);
    }

    private static byte[][] readPair(ByteCursor input) {
        byte[][] pair = {Bytes.EMPTY, Bytes.EMPTY};
        Thrift.struct(input, (field, kind) -> {
            boolean known = kind == Thrift.BINARY && (field == 1 || field == 2);
            if (known) {
                pair[field - 1] = Thrift.binary(input);
            }
            return known;
        });
        return pair;
    }
}
