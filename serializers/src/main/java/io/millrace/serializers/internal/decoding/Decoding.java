package io.millrace.serializers.internal.decoding;

import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.ColumnType;
import java.io.Serializable;

/** How a stored column becomes another, as encoded cells become tensors. It is a value that travels with the job. */
public interface Decoding extends Serializable {
    /** The type of the result. */
    ColumnType type();

    /** A decoder for one thread. Opening is cheap: a reader does it for each row group. */
    ColumnDecoder open(ReaderMemory memory);
}
