package io.millrace.tensors.internal.layout;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One child for each field, all of the struct's length. Where the struct is null, so is each field. */
public record StructData(List<ColumnData> children, byte @Nullable [] validity, int offset, int length)
        implements ColumnData {
    @Override
    public StructData slice(int from, int count) {
        ColumnData[] sliced = new ColumnData[children.size()];
        Arrays.setAll(sliced, i -> children.get(i).slice(from, count));
        return new StructData(List.of(sliced), validity, offset + from, count);
    }

    @Override
    public long sizeInBytes() {
        long size = validityBytes();
        for (ColumnData child : children) {
            size += child.sizeInBytes();
        }
        return size;
    }
}
