package io.millrace.tensors.internal.convert;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.gather.Gather;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedListData;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.layout.ListData;
import io.millrace.tensors.internal.shapes.Reshaper;
import io.millrace.tensors.internal.shapes.Shapes;
import io.millrace.tensors.internal.shapes.Tensors;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts lists to tensors, tensors to lists, and tensors to others. */
final class TensorConversions {
    private TensorConversions() {}

    static @Nullable Conversion between(ColumnType from, ColumnType to, Set<Allowance> allowed) {
        if (Tensors.shapeOf(from).isEmpty() || Tensors.shapeOf(to).isEmpty()) {
            return null;
        } else if (from instanceof ListType list) {
            return fromLists(list, (TensorType) to, allowed);
        }
        TensorType tensor = (TensorType) from;
        boolean keepsShape = Shapes.agree(tensor.shape(), Tensors.shapeOf(to));
        Conversion values =
                Conversion.between(new ListType(tensor.element()), new ListType(Tensors.elementOf(to)), allowed);
        if (values == null || !(keepsShape || allowed.contains(Allowance.RESHAPING))) {
            return null;
        }
        if (!(to instanceof TensorType target)) {
            return column -> values.apply(flatten(column));
        }
        if (!keepsShape) {
            return column -> Reshaper.apply((ListData) values.apply(flatten(column)), target);
        }
        return column -> keepShapes(column, tensor, (ListData) values.apply(flatten(column)), target);
    }

    private static @Nullable Conversion fromLists(ListType from, TensorType to, Set<Allowance> allowed) {
        try {
            ColumnType lists = Shapes.asLists(from, to.element());
            Shapes.declare(lists, to.shape());
            Conversion values = Conversion.between(from, lists, allowed);
            return values == null ? null : values.then(column -> Reshaper.apply((ListData) column, to));
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    private static ColumnData keepShapes(ColumnData column, TensorType from, ListData values, TensorType to) {
        int[] declared = to.shape().stream().mapToInt(Integer::intValue).toArray();
        int[] shapes = new int[column.length() * declared.length];
        for (int row = 0; row < column.length(); row++) {
            if (!column.isNull(row)) {
                int[] shape = Layouts.shape(from, column, row);
                Tensors.checkShape(shape, declared, row);
                System.arraycopy(shape, 0, shapes, row * shape.length, shape.length);
            }
        }
        return to.isFixed()
                ? Reshaper.apply(values, to)
                : Tensors.column(to, values.elements(), shapes, column.ownValidity(), column.length());
    }

    /** Each tensor as a list of its values. A null tensor of a fixed shape gives up the room that it took. */
    private static ListData flatten(ColumnData column) {
        if (!(column instanceof FixedListData tensors)) {
            return Layouts.lists(column);
        }
        int[] offsets = new int[tensors.length() + 1];
        Arrays.setAll(offsets, row -> row == 0 ? 0 : offsets[row - 1] + (tensors.isNull(row - 1) ? 0 : tensors.size()));
        ColumnData values = tensors.child();
        if (tensors.nullCount() > 0) {
            int[] rows = IntStream.range(0, tensors.length())
                    .filter(row -> !tensors.isNull(row))
                    .toArray();
            values = Layouts.elements(Gather.rows(tensors, rows));
        }
        return new ListData(offsets, values, tensors.ownValidity(), 0, tensors.length());
    }
}
