package io.millrace.serializers.internal.footer;

import java.util.List;

/** A row group: the number of its first row within the file, its rows, and a chunk for each leaf of the schema. */
public record RowGroupInfo(long firstRow, long rows, List<ChunkInfo> chunks) {}
