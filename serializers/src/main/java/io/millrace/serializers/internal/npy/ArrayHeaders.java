package io.millrace.serializers.internal.npy;

import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.ColumnType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Recognizes NumPy cells, for columns whose type nobody has declared. */
public final class ArrayHeaders {
    private ArrayHeaders() {}

    /**
     * The type of a .npy or .npz cell, with that cell's own shape, or null if it is of another format. One that is
     * damaged, too large or of a dtype that cannot be read is a {@link BadDataException}.
     */
    public static @Nullable ColumnType typeOf(byte[] cell, int from, int length, ReaderMemory memory) {
        try (ArrayCell array = new ArrayCell(memory)) {
            if (!array.tryOpen(cell, from, length)) {
                return null;
            }
            NpyHeader header = array.header();
            return header.dtype().type(Arrays.stream(header.shape()).boxed().toList());
        }
    }
}
