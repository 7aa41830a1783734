package io.millrace.serializers.internal.petastorm;

import io.millrace.tensors.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * One column of a {@link Unischema}.
 *
 * @param type what Petastorm's reader gives, or null where there is no type to impose, as for a Decimal
 * @param codecName for messages: the class, with its module if it is not Petastorm's, or {@code None}
 * @param dtypeName for messages: the declared {@code numpy_dtype}, such as {@code float32} or {@code Decimal}
 */
public record UnischemaField(String name, @Nullable ColumnType type, Codec codec, String codecName, String dtypeName) {
    /** How the column's values are stored. */
    public enum Codec {
        NONE,
        SCALAR,
        NDARRAY,
        COMPRESSED_NDARRAY,
        IMAGE,
        /** Any other class. That includes subclasses of the above, which may store what they like. */
        UNKNOWN
    }
}
