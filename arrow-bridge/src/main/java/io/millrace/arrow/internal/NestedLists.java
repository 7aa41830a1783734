package io.millrace.arrow.internal;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.gather.Gather;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedListData;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.layout.ListData;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Turns tensors into one level of lists for each dimension, where Arrow's tensors do not suit their values. */
public final class NestedLists {
    private NestedLists() {}

    /** Whether the tensor goes out as lists. Other Arrow libraries expect a tensor's values to have a fixed width. */
    public static boolean standInFor(TensorType tensor) {
        return Layouts.width(tensor.element()) == Layouts.VARIABLE || tensor.element() == ScalarType.NULL;
    }

    public static ColumnType type(TensorType tensor) {
        ColumnType type = tensor.element();
        for (int axis = 0; axis < tensor.shape().size(); axis++) {
            type = new ListType(type);
        }
        return type;
    }

    public static ColumnData data(TensorType tensor, ColumnData data) {
        int rank = tensor.shape().size();
        int[][] shapes = new int[data.length()][];
        Arrays.setAll(shapes, row -> data.isNull(row) ? new int[rank] : Layouts.shape(tensor, data, row));
        ColumnData level = values(data);
        for (int axis = rank - 1; axis >= 0; axis--) {
            int[] offsets = offsets(shapes, axis);
            level = new ListData(offsets, level, axis == 0 ? data.ownValidity() : null, 0, offsets.length - 1);
        }
        return level;
    }

    /** Along axis 1, rows of the shapes (2, 3) and (1, 4) make three lists, with the offsets 0, 3, 6 and 10. */
    private static int[] offsets(int[][] shapes, int axis) {
        long total = 0;
        for (int[] shape : shapes) {
            total += listsAlong(shape, axis);
        }
        int[] offsets = new int[Bytes.arrayLength(4 * (total + 1)) / 4];
        int at = 0;
        for (int[] shape : shapes) {
            for (int left = listsAlong(shape, axis); left > 0; left--, at++) {
                offsets[at + 1] = offsets[at] + shape[axis];
            }
        }
        return offsets;
    }

    private static int listsAlong(int[] shape, int axis) {
        int lists = 1;
        for (int outer = 0; outer < axis; outer++) {
            lists = Bytes.arrayLength((long) lists * shape[outer]);
        }
        return lists;
    }

    /** The values of the rows that are not null: a null list is empty, and a null fixed tensor is not. */
    private static ColumnData values(ColumnData data) {
        if (data instanceof FixedListData && data.nullCount() > 0) {
            int[] rows = IntStream.range(0, data.length())
                    .filter(row -> !data.isNull(row))
                    .toArray();
            return Layouts.elements(Gather.rows(data, rows));
        }
        return Layouts.elements(data);
    }
}
