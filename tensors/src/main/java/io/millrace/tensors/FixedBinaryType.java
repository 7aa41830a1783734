package io.millrace.tensors;

/** Exactly {@code width} bytes a value. */
public record FixedBinaryType(int width) implements ColumnType {
    public FixedBinaryType {
        if (width < 0) {
            throw new IllegalArgumentException("a fixed binary cannot be " + width + " bytes wide");
        }
    }

    @Override
    public String toString() {
        return "binary(" + width + ")";
    }
}
