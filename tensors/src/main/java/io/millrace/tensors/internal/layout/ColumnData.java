package io.millrace.tensors.internal.layout;

import org.jspecify.annotations.Nullable;

/**
 * The buffers of one column, without a name or a logical type. Nobody writes to them once they are here, so slices
 * share them. The layout is Arrow's, except that a boolean takes a byte.
 *
 * <p>Row {@code i} is entry {@code offset() + i} of this node's own buffers. The children of a struct or a fixed list
 * are sliced along with it, so the offset does not apply to them.
 */
public sealed interface ColumnData permits FixedData, BytesData, ListData, FixedListData, StructData {
    int length();

    int offset();

    /** A set bit for each row that has a value; null when all have. */
    byte @Nullable [] validity();

    /** A view of some rows. */
    ColumnData slice(int from, int count);

    /** The bytes that these rows take, without the rest of any buffer that they share. */
    long sizeInBytes();

    default boolean isNull(int row) {
        byte[] validity = validity();
        return validity != null && !Bits.get(validity, offset() + row);
    }

    default int nullCount() {
        byte[] validity = validity();
        return validity == null ? 0 : length() - Bits.count(validity, offset(), length());
    }

    /** The validity of these rows alone, starting at bit 0; null when none is null. */
    default byte @Nullable [] ownValidity() {
        byte[] validity = validity();
        return validity == null || nullCount() == 0 ? null : Bits.slice(validity, offset(), length());
    }

    default int validityBytes() {
        return validity() == null ? 0 : Bits.bytesFor(length());
    }
}
