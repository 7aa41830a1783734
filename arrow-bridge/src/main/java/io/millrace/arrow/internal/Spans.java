package io.millrace.arrow.internal;

import java.util.function.IntToLongFunction;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseLargeVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.LargeListViewVector;
import org.apache.arrow.vector.complex.ListViewVector;

/** A column's offsets, in which every gap is empty, and the elements or bytes of the vector that they cover. */
record Spans(int[] offsets, Rows elements) {
    /** Reads the offsets of any kind of list, or of strings or binaries that are not views. */
    static Spans of(FieldVector vector, Rows rows) {
        if (vector instanceof FixedSizeListVector lists) {
            int size = lists.getListSize();
            return of(rows, row -> (long) row * size, row -> (row + 1L) * size);
        }
        ArrowBuf offsets = vector.getOffsetBuffer();
        if (vector instanceof ListViewVector views) {
            ArrowBuf sizes = views.getSizeBuffer();
            return of(
                    rows,
                    row -> offsets.getInt(4L * row),
                    row -> (long) offsets.getInt(4L * row) + sizes.getInt(4L * row));
        } else if (vector instanceof LargeListViewVector views) {
            ArrowBuf sizes = views.getSizeBuffer();
            return of(
                    rows, row -> offsets.getLong(8L * row), row -> offsets.getLong(8L * row) + sizes.getLong(8L * row));
        } else if (vector instanceof LargeListVector || vector instanceof BaseLargeVariableWidthVector) {
            return of(rows, row -> offsets.getLong(8L * row), row -> offsets.getLong(8L * row + 8));
        }
        return of(rows, row -> offsets.getInt(4L * row), row -> offsets.getInt(4L * row + 4));
    }

    static Spans of(Rows rows, IntToLongFunction starts, IntToLongFunction ends) {
        int[] offsets = new int[rows.length() + 1];
        Rows elements = new Rows();
        rows.forEachRun((from, to, count) -> {
            for (int i = 0; i < count; i++) {
                long start = starts.applyAsLong((int) from + i);
                long end = ends.applyAsLong((int) from + i);
                if (start < 0 || end < start) {
                    throw new IllegalArgumentException(
                            "entry " + (from + i) + " has the offsets " + start + " to " + end);
                }
                elements.add(start, Math.min(end - start, Long.MAX_VALUE / 2));
                offsets[to + i + 1] = elements.length();
            }
        });
        for (int row = 1; row < offsets.length; row++) {
            offsets[row] = Math.max(offsets[row], offsets[row - 1]);
        }
        return new Spans(offsets, elements);
    }
}
