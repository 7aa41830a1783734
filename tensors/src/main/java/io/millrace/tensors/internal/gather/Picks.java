package io.millrace.tensors.internal.gather;

import io.millrace.tensors.internal.layout.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Which rows to copy out of several sources, in order. Entry {@code i} takes {@code lengths[i]} rows of source {@code
 * sources[i]}, beginning at row {@code starts[i]}. Without lengths, each entry takes one row. {@code rows} is their total.
 */
public record Picks(int[] sources, int[] starts, int @Nullable [] lengths, int rows) {
    /** Single rows. */
    public static Picks rows(int[] sources, int[] rows) {
        return new Picks(sources, rows, null, rows.length);
    }

    /** Runs of rows. */
    public static Picks ranges(int[] sources, int[] starts, int[] lengths) {
        long rows = 0;
        for (int length : lengths) {
            rows += length;
        }
        return new Picks(sources, starts, lengths, Bytes.arrayLength(rows));
    }

    int entries() {
        return starts.length;
    }

    int length(int entry) {
        return lengths == null ? 1 : lengths[entry];
    }
}
