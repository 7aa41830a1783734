package io.millrace.serializers.internal.decoding;

import io.millrace.tensors.internal.layout.ColumnData;
import org.jspecify.annotations.Nullable;

/**
 * Applies a {@link Decoding} to a column, which may be a slice and may hold nulls. A row that cannot be decoded is a
 * {@link io.millrace.tensors.internal.layout.BadRowException}.
 */
@FunctionalInterface
public interface ColumnDecoder extends AutoCloseable {
    /** The same rows, decoded. The result shares no buffer with binary cells, which are only lent. */
    ColumnData decode(ColumnData stored);

    /**
     * What a row that is not null will take, found without allocating it; 0 where that is about its stored size. The
     * reader asks for types without a fixed size, and decodes only as many rows at once as fit in a batch.
     */
    default long decodedBytes(ColumnData stored, int row) {
        return 0;
    }

    /**
     * The header of the last cell, if any cell that has it goes on with its values exactly as a batch holds them. A reader
     * then only has to strip it.
     */
    default byte @Nullable [] plainHeader() {
        return null;
    }

    /** Whether {@link #decodedBytes} is worth asking. */
    default boolean expands() {
        return false;
    }

    @Override
    default void close() {}
}
