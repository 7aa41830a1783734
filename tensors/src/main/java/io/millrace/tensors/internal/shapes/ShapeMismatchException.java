package io.millrace.tensors.internal.shapes;

/** A row does not have the shape declared for its column. The message continues "row N ...". */
public final class ShapeMismatchException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final int row;

    ShapeMismatchException(int row, String message) {
        super(message);
        this.row = row;
    }

    /** The row, counted within the batch. */
    public int row() {
        return row;
    }
}
