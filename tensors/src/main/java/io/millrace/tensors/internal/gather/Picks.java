package io.millrace.tensors.internal.gather;

import io.millrace.tensors.internal.layout.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Which rows to copy out of several sources, in order. Entry {@code i}, from {@code from} up to {@code to}, takes
 * {@code lengths[i]} rows of source {@code sources[i]}, beginning at row {@code starts[i]}. Without lengths, each entry
 * takes one row. {@code rows} is their total.
 */
public record Picks(int[] sources, int[] starts, int @Nullable [] lengths, int from, int to, int rows) {
    /** Single rows. */
    public static Picks rows(int[] sources, int[] rows, int from, int to) {
        return new Picks(sources, rows, null, from, to, to - from);
    }

    /** Runs of rows. */
    public static Picks ranges(int[] sources, int[] starts, int[] lengths) {
        long rows = 0;
        for (int length : lengths) {
            rows += length;
        }
        return new Picks(sources, starts, lengths, 0, lengths.length, Bytes.arrayLength(rows));
    }

    int length(int entry) {
        return lengths == null ? 1 : lengths[entry];
    }

    /** The source of each entry, counted from 0. */
    int[] ownSources() {
        return from == 0 ? sources : Arrays.copyOfRange(sources, from, to);
    }
}
