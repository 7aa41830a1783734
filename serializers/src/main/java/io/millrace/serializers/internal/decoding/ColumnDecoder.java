package io.millrace.serializers.internal.decoding;

import io.millrace.tensors.internal.layout.ColumnData;

/**
 * Applies a {@link Decoding} to a column, which may be a slice and may hold nulls. A row that cannot be decoded is a
 * {@link io.millrace.tensors.internal.layout.BadRowException}.
 */
@FunctionalInterface
public interface ColumnDecoder extends AutoCloseable {
    /** The same rows, decoded. */
    ColumnData decode(ColumnData stored);

    /**
     * What a row that is not null will take, found without allocating it; 0 where that is about its stored size. The
     * reader asks for types without a fixed size, and decodes only as many rows at once as fit in a batch.
     */
    default long decodedBytes(ColumnData stored, int row) {
        return 0;
    }

    /** Whether {@link #decodedBytes} is worth asking. */
    default boolean expands() {
        return false;
    }

    @Override
    default void close() {}
}
