package io.millrace.tensors.internal.layout;

import java.util.Locale;

/** One column of one batch would pass the reach of 32-bit offsets. */
public final class BatchTooLargeException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    BatchTooLargeException(long count) {
        super(String.format(
                Locale.ROOT,
                "one batch would hold %,d bytes or values of it, and the limit is 2 GiB. Lower the batch size.",
                count));
    }

    /** The same complaint, with the column's name. */
    public IllegalArgumentException in(String column) {
        return new IllegalArgumentException("Column '" + column + "': " + getMessage());
    }
}
