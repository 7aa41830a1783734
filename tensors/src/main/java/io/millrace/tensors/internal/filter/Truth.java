package io.millrace.tensors.internal.filter;

import io.millrace.tensors.internal.layout.Bits;
import io.millrace.tensors.internal.layout.ColumnData;

/** SQL's three truth values. Each is a bit, so that an int holds a set of them. */
final class Truth {
    static final byte FALSE = 1;
    static final byte TRUE = 2;
    static final byte UNKNOWN = 4;
    static final int EITHER = FALSE | TRUE;

    private Truth() {}

    static byte of(boolean value) {
        return value ? TRUE : FALSE;
    }

    /** Overwrites the truths of the rows that are null. */
    static void markNulls(ColumnData data, int[] rows, int count, byte[] truths, byte truth) {
        byte[] validity = data.validity();
        if (validity != null) {
            int offset = data.offset();
            for (int i = 0; i < count; i++) {
                truths[i] = Bits.get(validity, offset + rows[i]) ? truths[i] : truth;
            }
        }
    }
}
