package io.millrace.tensors.internal.layout;

import static java.util.Objects.requireNonNull;

/** One row of a column is not what its type says. The message continues "row N ...", and has no full stop. */
public final class BadRowException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final int row;

    public BadRowException(int row, String message) {
        super(message);
        this.row = row;
    }

    /** The same complaint, where the row is known by another number. */
    public BadRowException inRow(int outerRow) {
        return new BadRowException(outerRow, requireNonNull(getMessage()));
    }

    /** The row, counted within the column at hand. */
    public int row() {
        return row;
    }
}
