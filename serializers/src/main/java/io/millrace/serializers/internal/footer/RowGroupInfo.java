package io.millrace.serializers.internal.footer;

import java.util.List;

/** A row group: its rows, and a chunk for each leaf of the file's schema. */
public record RowGroupInfo(long rows, List<ChunkInfo> chunks) {}
