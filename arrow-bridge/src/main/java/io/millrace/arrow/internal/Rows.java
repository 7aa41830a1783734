package io.millrace.arrow.internal;

import io.millrace.tensors.internal.layout.Bits;
import io.millrace.tensors.internal.layout.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of an Arrow vector make up a column: runs of the vector's rows, and between them gaps, which become nulls.
 *
 * <p>Arrow leaves undefined what lies under a null. Each level hands down only the rows under its own values, so that
 * nothing undefined reaches a batch or is taken for a mistake. Neighbouring runs merge, so most copies are one move.
 */
public final class Rows {
    /** Takes {@code count} rows that begin at {@code from} in the vector and at {@code to} in the column. */
    interface RunAction {
        void accept(long from, int to, int count);
    }

    private long[] sources = new long[1];
    private int[] targets = new int[1];
    private int[] counts = new int[1];
    private int runs;
    private int length;
    private long reach;

    Rows() {}

    public static Rows first(int count) {
        Rows rows = new Rows();
        rows.add(0, count);
        return rows;
    }

    /** The rows of the column, gaps included. */
    int length() {
        return length;
    }

    /** How many rows the vector must have. */
    long reach() {
        return reach;
    }

    void add(long from, long count) {
        if (count == 0) {
            return;
        }
        int to = length;
        padTo(to + count);
        reach = Math.max(reach, from + count);
        int last = runs - 1;
        if (last >= 0 && sources[last] + counts[last] == from && targets[last] + counts[last] == to) {
            counts[last] += (int) count;
            return;
        }
        if (runs == counts.length) {
            sources = Arrays.copyOf(sources, 2 * runs);
            targets = Arrays.copyOf(targets, 2 * runs);
            counts = Arrays.copyOf(counts, 2 * runs);
        }
        sources[runs] = from;
        targets[runs] = to;
        counts[runs++] = (int) count;
    }

    void forEachRun(RunAction action) {
        for (int i = 0; i < runs; i++) {
            action.accept(sources[i], targets[i], counts[i]);
        }
    }

    /** These rows, with a gap for each that the column's validity marks as null. */
    Rows withoutNulls(byte @Nullable [] validity) {
        if (validity == null) {
            return this;
        }
        Rows present = new Rows();
        forEachRun((from, to, count) -> {
            for (int i = 0; i < count; i++) {
                if (Bits.get(validity, to + i)) {
                    present.padTo(to + i);
                    present.add(from + i, 1);
                }
            }
        });
        present.padTo(length);
        return present;
    }

    /** The elements under these rows, where each has {@code size} of them. */
    Rows times(int size) {
        Rows elements = new Rows();
        forEachRun((from, to, count) -> {
            elements.padTo((long) to * size);
            elements.add(from * size, (long) count * size);
        });
        elements.padTo((long) length * size);
        return elements;
    }

    private void padTo(long end) {
        length = Bytes.arrayLength(end);
    }
}
