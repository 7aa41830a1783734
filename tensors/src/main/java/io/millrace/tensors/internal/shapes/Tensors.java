package io.millrace.tensors.internal.shapes;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.layout.BadRowException;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.FixedListData;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.layout.ListData;
import io.millrace.tensors.internal.layout.StructData;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Treats every shape alike, though three types hold them: a single value has no dimension, a list has one that is
 * open, and the rest are {@link TensorType}s.
 */
public final class Tensors {
    private Tensors() {}

    public static ColumnType type(ColumnType element, List<Integer> shape) {
        if (shape.isEmpty()) {
            return element;
        }
        return shape.equals(List.of(TensorType.OPEN)) ? new ListType(element) : new TensorType(element, shape);
    }

    public static List<Integer> shapeOf(ColumnType type) {
        if (type instanceof TensorType tensor) {
            return tensor.shape();
        }
        return type instanceof ListType ? List.of(TensorType.OPEN) : List.of();
    }

    public static ColumnType elementOf(ColumnType type) {
        if (type instanceof TensorType tensor) {
            return tensor.element();
        }
        return type instanceof ListType list ? list.element() : type;
    }

    /** The type of the single values under all lists and tensors. */
    public static ColumnType innermost(ColumnType type) {
        return shapeOf(type).isEmpty() ? type : innermost(elementOf(type));
    }

    /** Refuses a row whose shape is not the declared one, open dimensions aside. */
    public static void checkShape(int[] shape, int[] declared, int row) {
        boolean fits = shape.length == declared.length;
        for (int i = 0; fits && i < shape.length; i++) {
            fits = shape[i] == declared[i] || declared[i] == TensorType.OPEN;
        }
        if (!fits) {
            throw new BadRowException(
                    row,
                    "has the shape " + format(shape) + ", which does not fit the declared shape " + format(declared));
        }
    }

    private static String format(int[] shape) {
        return shape.length == 0
                ? "()"
                : Shapes.format(Arrays.stream(shape).boxed().toList());
    }

    /**
     * A column of the type.
     *
     * @param values those of all rows, end to end, from offset 0; a null row has its full share only in a fixed shape
     * @param shapes unless the shape is fixed, each row's dimensions in turn, with zeros for a null row
     */
    public static ColumnData column(
            ColumnType type, ColumnData values, int[] shapes, byte @Nullable [] validity, int rows) {
        int rank = shapeOf(type).size();
        if (rank == 0) {
            return validity == null ? values : withValidity(values, validity);
        } else if (type instanceof TensorType tensor && tensor.isFixed()) {
            return new FixedListData(Layouts.fixedSize(tensor), values, validity, 0, rows);
        }
        int[] offsets = new int[rows + 1];
        byte[] dimensions = new byte[Bytes.arrayLength(4L * rows * rank)];
        for (int row = 0; row < rows; row++) {
            int size = 1;
            for (int i = row * rank; i < (row + 1) * rank; i++) {
                size *= shapes[i];
                Bytes.putInt(dimensions, 4 * i, shapes[i]);
            }
            offsets[row + 1] = offsets[row] + size;
        }
        ColumnData data = new ListData(offsets, values, validity, 0, rows);
        if (type instanceof ListType) {
            return data;
        }
        ColumnData shape =
                new FixedListData(rank, new FixedData(4, dimensions, null, 0, rows * rank), validity, 0, rows);
        return new StructData(List.of(data, shape), validity, 0, rows);
    }

    private static ColumnData withValidity(ColumnData values, byte[] validity) {
        if (values instanceof BytesData bytes) {
            return new BytesData(bytes.offsets(), bytes.values(), validity, 0, bytes.length());
        }
        FixedData fixed = (FixedData) values;
        return new FixedData(fixed.width(), fixed.values(), validity, 0, fixed.length());
    }
}
