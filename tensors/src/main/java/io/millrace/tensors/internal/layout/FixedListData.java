package io.millrace.tensors.internal.layout;

import org.jspecify.annotations.Nullable;

/** Exactly {@code size} elements a row. A null row has that many too, which mean nothing. */
public record FixedListData(int size, ColumnData child, byte @Nullable [] validity, int offset, int length)
        implements ColumnData {
    /** The elements of one row. */
    public ColumnData elements(int row) {
        return child.slice(row * size, size);
    }

    @Override
    public FixedListData slice(int from, int count) {
        return new FixedListData(size, child.slice(from * size, count * size), validity, offset + from, count);
    }

    @Override
    public long sizeInBytes() {
        return child.sizeInBytes() + validityBytes();
    }
}
