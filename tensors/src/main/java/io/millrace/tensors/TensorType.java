package io.millrace.tensors;

import io.millrace.tensors.internal.shapes.Shapes;
import java.util.Arrays;
import java.util.List;

/**
 * One row-major tensor a row. Where a dimension is {@link #OPEN}, each row has a shape of its own. A tensor whose only
 * dimension is open is a {@link ListType}.
 */
public record TensorType(ColumnType element, List<Integer> shape) implements ColumnType {
    /** Stands for a dimension whose length may differ by row. */
    public static final int OPEN = -1;

    public TensorType {
        shape = List.copyOf(shape);
        if (element instanceof ListType
                || element instanceof MapType
                || element instanceof StructType
                || element instanceof TensorType) {
            throw new IllegalArgumentException("a tensor holds single values, not " + element);
        }
        if (shape.isEmpty() || shape.equals(List.of(OPEN))) {
            throw new IllegalArgumentException("a tensor of shape " + shape + " is a single value or a list");
        }
        long size = 1;
        for (int dimension : shape) {
            if (dimension < OPEN) {
                throw new IllegalArgumentException("a dimension cannot be " + dimension);
            }
            size *= Math.abs(dimension);
            if (size > Integer.MAX_VALUE) {
                throw new IllegalArgumentException("shape " + shape + " has more than 2^31 - 1 values");
            }
        }
    }

    public static TensorType of(ColumnType element, int... shape) {
        return new TensorType(element, Arrays.stream(shape).boxed().toList());
    }

    /** Whether all rows have the same shape. */
    public boolean isFixed() {
        return !shape.contains(OPEN);
    }

    @Override
    public String toString() {
        return element + "[" + Shapes.format(shape) + "]";
    }
}
