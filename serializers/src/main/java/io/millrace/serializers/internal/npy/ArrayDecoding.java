package io.millrace.serializers.internal.npy;

import io.millrace.serializers.internal.decoding.ColumnDecoder;
import io.millrace.serializers.internal.decoding.Decoding;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TimestampType;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.shapes.Tensors;

/**
 * Decodes binary cells that each hold a NumPy array, as .npy or in a .npz archive, which are told apart by their magic.
 *
 * <p>A cell's dtype must be the type's element, in either byte order. A datetime64 of any unit suits a timestamp, a
 * timedelta64 is an int64 of nanoseconds, and NaT is null. A complex number is a last dimension of two floats.
 *
 * @param type a tensor, a list for one open dimension, or a single value for rank 0
 */
public record ArrayDecoding(ColumnType type) implements Decoding {
    public ArrayDecoding {
        ColumnType element = Tensors.elementOf(type);
        if (element == ScalarType.NULL
                || element == ScalarType.DATE
                || !(element instanceof ScalarType || element instanceof TimestampType)) {
            throw new IllegalArgumentException("a NumPy array cannot be read as " + type);
        }
    }

    @Override
    public ColumnDecoder open(ReaderMemory memory) {
        return Layouts.width(Tensors.elementOf(type)) == Layouts.VARIABLE
                ? new StringArrays(type, memory)
                : new NumberArrays(type, memory);
    }
}
