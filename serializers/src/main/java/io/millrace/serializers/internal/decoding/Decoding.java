package io.millrace.serializers.internal.decoding;

import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.ColumnType;
import java.io.Serializable;

/** How a stored column becomes another, as encoded cells become tensors. It is a value that travels with the job. */
public interface Decoding extends Serializable {
    /** The type of the result. */
    ColumnType type();

    /**
     * A short name with whatever settles the result besides its type, such as {@code npy}. Savepoints hold it and a
     * restore compares it, so its spelling never changes.
     */
    String name();

    /** A decoder for one thread. Opening is cheap: a reader does it for each row group. */
    ColumnDecoder open(ReaderMemory memory);
}
