package io.millrace.serializers.internal.footer;

import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

/**
 * Where one column of one row group lies, and what it holds.
 *
 * @param start the position of its first page
 * @param length its stored bytes
 * @param uncompressedLength its bytes after decompression
 * @param entries its values, nulls and empty lists
 * @param codec its compression
 * @param obstacle why it cannot be read, if so; that matters only once it is selected
 */
public record ChunkInfo(
        long start,
        long length,
        long uncompressedLength,
        long entries,
        CompressionCodec codec,
        @Nullable String obstacle) {}
