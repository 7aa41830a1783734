package io.millrace.tensors.internal.layout;

import org.jspecify.annotations.Nullable;

/** Strings or binaries, end to end. A null is empty. */
public record BytesData(int[] offsets, byte[] values, byte @Nullable [] validity, int offset, int length)
        implements ColumnData {
    /** Where a row's bytes begin, which is where those of the row before end. */
    public int start(int row) {
        return offsets[offset + row];
    }

    @Override
    public BytesData slice(int from, int count) {
        return new BytesData(offsets, values, validity, offset + from, count);
    }

    @Override
    public long sizeInBytes() {
        return 4L * length + start(length) - start(0) + validityBytes();
    }
}
