package io.millrace.tensors.internal.layout;

import org.jspecify.annotations.Nullable;

/** Values of {@code width} bytes each. A null takes its place too, filled with zeros. */
public record FixedData(int width, byte[] values, byte @Nullable [] validity, int offset, int length)
        implements ColumnData {
    /** Where a row's bytes begin. */
    public int position(int row) {
        return (offset + row) * width;
    }

    @Override
    public FixedData slice(int from, int count) {
        return new FixedData(width, values, validity, offset + from, count);
    }

    @Override
    public long sizeInBytes() {
        return (long) length * width + validityBytes();
    }
}
