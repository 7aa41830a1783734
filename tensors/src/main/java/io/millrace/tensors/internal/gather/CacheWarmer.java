package io.millrace.tensors.internal.gather;

import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.layout.StructData;

/**
 * Reads through a column once, in order, ahead of copying its rows at random. Memory delivers a sequential read at full
 * speed, where each random copy of a short row would wait for it alone.
 */
final class CacheWarmer {
    private static final int CACHE_LINE = 64;
    /** Longer rows are copied at the speed of memory as it is. */
    private static final int LONGEST_ROW = 1024;
    /** A larger column would leave the cache before it is used. */
    private static final long MOST_BYTES = 8 << 20;

    /** Written so that the compiler cannot leave the reads out. */
    int sum;

    void warm(ColumnData[] sources, int rows) {
        long size = 0;
        for (ColumnData source : sources) {
            size += source.sizeInBytes();
        }
        if (size <= Math.min(MOST_BYTES, (long) LONGEST_ROW * rows)) {
            for (ColumnData source : sources) {
                warm(source);
            }
        }
    }

    private void warm(ColumnData column) {
        if (column instanceof FixedData fixed) {
            sum += touch(fixed.values(), fixed.position(0), fixed.position(fixed.length()));
        } else if (column instanceof BytesData bytes) {
            sum += touch(bytes.values(), bytes.start(0), bytes.start(bytes.length()));
        } else if (column instanceof StructData struct) {
            struct.children().forEach(this::warm);
        } else {
            warm(Layouts.elements(column));
        }
    }

    void warm(byte[] bytes, int from, int count) {
        sum += touch(bytes, from, from + count);
    }

    void warm(long[] words, int from, int count) {
        long total = 0;
        for (int at = from; at < from + count; at += CACHE_LINE / Long.BYTES) {
            total += words[at];
        }
        sum += (int) total;
    }

    private static int touch(byte[] bytes, int from, int to) {
        int total = 0;
        for (int at = from; at < to; at += CACHE_LINE) {
            total += bytes[at];
        }
        return total;
    }
}
