package io.millrace.delta.internal.deletions;

import io.millrace.serializers.DatasetException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongPredicate;
import org.roaringbitmap.IntConsumer;
import org.roaringbitmap.RoaringBitmap;

/**
 * Parses the bitmap of a deletion vector: a magic number, a count of buckets, and for each the upper 32 bits of its
 * rows and a Roaring bitmap of the lower. Kernel's parser allocates whatever count and upper bits it is told.
 */
final class RowBitmap {
    private static final int MAGIC = 1681511377;
    /** Up to here a bit a row takes at most 4 MB, and spares each row Roaring's two searches. */
    private static final int PLAIN_ROWS = 1 << 25;

    private RowBitmap() {}

    static LongPredicate read(ByteBuffer bytes, long count, String name) {
        Map<Integer, RoaringBitmap> buckets;
        try {
            buckets = buckets(bytes.order(ByteOrder.LITTLE_ENDIAN));
        } catch (IOException | RuntimeException e) {
            DatasetException failure = damaged(name, "it holds no valid Roaring bitmap");
            failure.initCause(e);
            throw failure;
        }
        long found = buckets.values().stream()
                .mapToLong(RoaringBitmap::getLongCardinality)
                .sum();
        if (found != count) {
            throw damaged(name, "it holds " + found + " rows, and the log says " + count);
        }
        RoaringBitmap low = buckets.get(0);
        if (low != null && buckets.size() == 1 && Integer.toUnsignedLong(low.last()) < PLAIN_ROWS) {
            BitSet bits = new BitSet(low.last() + 1);
            low.forEach((IntConsumer) bits::set);
            return row -> row < PLAIN_ROWS && bits.get((int) row);
        }
        return row -> {
            RoaringBitmap bucket = buckets.get((int) (row >>> 32));
            return bucket != null && bucket.contains((int) row);
        };
    }

    static DatasetException damaged(String name, String cause) {
        return new DatasetException(name + " is damaged: " + cause + ".");
    }

    private static Map<Integer, RoaringBitmap> buckets(ByteBuffer bytes) throws IOException {
        if (bytes.getInt() != MAGIC) {
            throw new IOException("the magic number is wrong");
        }
        Map<Integer, RoaringBitmap> buckets = new HashMap<>();
        int previous = -1;
        for (long left = bytes.getLong(); left != 0; left--) {
            int upper = bytes.getInt();
            RoaringBitmap bucket = new RoaringBitmap();
            bucket.deserialize(bytes);
            if (upper <= previous || !bucket.validate()) {
                throw new IOException("the rows are out of order");
            }
            bytes.position(bytes.position() + bucket.serializedSizeInBytes());
            previous = upper;
            if (!bucket.isEmpty()) {
                buckets.put(upper, bucket);
            }
        }
        return buckets;
    }
}
