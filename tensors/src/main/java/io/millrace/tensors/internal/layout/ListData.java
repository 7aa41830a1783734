package io.millrace.tensors.internal.layout;

import org.jspecify.annotations.Nullable;

/** Lists, or maps as lists of pairs. A null is empty. */
public record ListData(int[] offsets, ColumnData child, byte @Nullable [] validity, int offset, int length)
        implements ColumnData {
    /** Where a row's elements begin in the child, which is where those of the row before end. */
    public int start(int row) {
        return offsets[offset + row];
    }

    public int lengthOf(int row) {
        return start(row + 1) - start(row);
    }

    /** The elements of one row. */
    public ColumnData elements(int row) {
        return child.slice(start(row), lengthOf(row));
    }

    /** The elements of all rows. */
    public ColumnData elements() {
        return child.slice(start(0), start(length) - start(0));
    }

    @Override
    public ListData slice(int from, int count) {
        return new ListData(offsets, child, validity, offset + from, count);
    }

    @Override
    public long sizeInBytes() {
        return 4L * length + elements().sizeInBytes() + validityBytes();
    }
}
