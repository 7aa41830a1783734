package io.millrace.serializers;

import io.millrace.tensors.ColumnType;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the cells of a binary column in a format of your own. Pass one to the source's {@code decode}, or list its
 * class in {@code META-INF/services/io.millrace.serializers.CellCodec} to use it by name. Each reader has its own copy,
 * and calls it from one thread.
 */
public interface CellCodec extends Serializable {
    /** What the option {@code decode} calls it. A savepoint is restored only with a codec of the same name. */
    String name();

    /** The type of the decoded column. */
    ColumnType type();

    /**
     * Decodes a cell that is not null. An exception fails the job, which then names the file, column and row.
     *
     * @param cell read-only, little-endian, and valid only during the call
     * @return a value that {@link io.millrace.tensors.TensorBatchBuilder} takes for the type, such as a {@code float[]}
     */
    @Nullable
    Object decode(ByteBuffer cell) throws IOException;
}
