package io.millrace.serializers.internal.encodings;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ReaderMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;

/**
 * A dictionary of four-byte values, the commonest kind in tensors. In an array of exactly its size, the JVM's bounds
 * check is the only one that an id needs, and unpacking and looking up become one loop.
 */
final class IntDictionary implements ValueDictionary {
    private static final int PER_CACHE_LINE = 16;

    private final int[] values;
    /** Written so that the compiler cannot leave out the reads of {@link #warm}. */
    int sum;

    private IntDictionary(int[] values) {
        this.values = values;
    }

    static IntDictionary copyOf(byte[] page, int size, ReaderMemory memory) {
        int[] values = memory.reserveInts(size, "a dictionary");
        view(page, 0).get(values);
        return new IntDictionary(values);
    }

    @Override
    public int longestValue() {
        return 4;
    }

    @Override
    public void gather(HybridDecoder ids, int count, ValueBuffer target) {
        if (count >= values.length / 4) {
            warm();
        }
        int at = target.addFixed(count);
        IntBuffer output = view(target.bytes, at);
        try {
            for (int left = count; left > 0; ) {
                int step = Math.min(left, target.scratch.length);
                ids.lookUp(values, target.scratch, step);
                output.put(target.scratch, 0, step);
                left -= step;
            }
        } catch (ArrayIndexOutOfBoundsException e) {
            throw BadDataException.damaged("a page refers to an entry beyond its dictionary of " + values.length);
        }
    }

    @Override
    public void release(ReaderMemory memory) {
        memory.release(values);
    }

    /** The other columns have pushed it out of the cache. One sequential read is cheaper than a miss for each line. */
    private void warm() {
        int total = 0;
        for (int i = 0; i < values.length; i += PER_CACHE_LINE) {
            total += values[i];
        }
        sum = total;
    }

    private static IntBuffer view(byte[] bytes, int from) {
        return ByteBuffer.wrap(bytes, from, bytes.length - from)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asIntBuffer();
    }
}
