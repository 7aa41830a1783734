package io.millrace.delta.internal.deletions;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.serializers.internal.io.ReadCounters;
import io.millrace.tensors.internal.text.Sizes;
import java.nio.ByteBuffer;
import java.util.function.LongPredicate;
import java.util.zip.CRC32;
import org.apache.flink.core.fs.Path;

/** A deletion vector in a file that may hold several, each as its size, its bitmap and its CRC-32. */
record FileVector(Path path, int offset, int size) implements DeletionVector {
    private static final int FRAME = 2 * Integer.BYTES;
    /** At a bit a row, enough for any deletions from a file of 500 million rows. */
    private static final int LARGEST = 64 << 20;

    @Override
    public String descriptor() {
        return VERSION + " file " + offset + " " + size + " " + path;
    }

    @Override
    public LongPredicate load(long count) {
        String name = "The deletion vector " + InputFile.nameOf(path);
        ByteBuffer framed = read(name);
        if (framed.getInt(0) != size) {
            throw RowBitmap.damaged(name, "it has " + framed.getInt(0) + " bytes, and the log says " + size);
        }
        CRC32 checksum = new CRC32();
        checksum.update(framed.slice(Integer.BYTES, size));
        if ((int) checksum.getValue() != framed.getInt(Integer.BYTES + size)) {
            throw RowBitmap.damaged(name, "its checksum does not match");
        }
        return RowBitmap.read(framed.slice(Integer.BYTES, size), count, name);
    }

    private ByteBuffer read(String name) {
        try (InputFile file = InputFile.open(path, new ReadCounters())) {
            if (offset < 0 || size < 0 || (long) offset + size + FRAME > file.length()) {
                throw RowBitmap.damaged(
                        name, "the log puts " + size + " bytes at byte " + offset + " of its " + file.length());
            } else if (size > LARGEST) {
                throw new DatasetException(name + " takes " + Sizes.format(size) + ", and the limit is "
                        + Sizes.format(LARGEST) + ". Rewrite the table's files with REORG TABLE ... APPLY (PURGE).");
            }
            byte[] bytes = new byte[size + FRAME];
            file.read(offset, bytes, 0, bytes.length);
            return ByteBuffer.wrap(bytes);
        }
    }
}
