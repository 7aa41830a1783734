package io.millrace.serializers.internal.footer;

import java.util.List;

/** A row group: its place, its rows, and a chunk for each leaf of the file's schema. */
public record RowGroupInfo(GroupPlace place, long rows, List<ChunkInfo> chunks) {
    public long firstRow() {
        return place.firstRow();
    }
}
