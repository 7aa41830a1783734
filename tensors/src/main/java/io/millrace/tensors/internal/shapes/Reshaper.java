package io.millrace.tensors.internal.shapes;

import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.gather.Gather;
import io.millrace.tensors.internal.gather.Picks;
import io.millrace.tensors.internal.layout.BadRowException;
import io.millrace.tensors.internal.layout.Bits;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.FixedListData;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.layout.ListData;
import io.millrace.tensors.internal.layout.StructData;
import java.util.List;

/** Turns lists into tensors of a declared shape, checking every row. The values are copied only around null rows. */
public final class Reshaper {
    private final TensorType type;
    private final int[] declared;
    private final int[] found;
    private final int depth;
    private final int innerSize;
    private final int innerOpen;

    private Reshaper(TensorType type, int depth) {
        this.type = type;
        this.depth = depth;
        declared = type.shape().stream().mapToInt(Integer::intValue).toArray();
        found = new int[declared.length];
        int size = 1;
        int open = -1;
        for (int i = depth - 1; i < declared.length; i++) {
            size *= Math.abs(declared[i]);
            open = declared[i] == TensorType.OPEN ? i : open;
        }
        innerSize = size;
        innerOpen = open;
    }

    /**
     * Applies a type that {@link Shapes#declare} gave for these lists.
     *
     * @throws BadRowException for the first row that does not fit
     */
    public static ColumnData apply(ListData lists, TensorType type) {
        int depth = 1;
        for (ListData level = lists; level.child() instanceof ListData inner; level = inner) {
            depth++;
        }
        return new Reshaper(type, depth).reshape(lists);
    }

    private ColumnData reshape(ListData lists) {
        int rows = lists.length();
        int rank = declared.length;
        boolean fixed = type.isFixed();
        byte[] shapes = fixed ? Bytes.EMPTY : new byte[Bytes.arrayLength(4L * rows * rank)];
        int[] offsets = new int[rows + 1];
        for (int row = 0; row < rows; row++) {
            System.arraycopy(declared, 0, found, 0, rank);
            offsets[row + 1] = offsets[row] + (lists.isNull(row) ? 0 : measure(lists, row, 0, row));
            for (int i = 0; !fixed && i < rank; i++) {
                Bytes.putInt(shapes, 4 * (row * rank + i), Math.max(found[i], 0));
            }
        }
        ColumnData values = lists;
        while (values instanceof ListData level) {
            values = level.elements();
        }
        byte[] validity = lists.ownValidity();
        if (fixed) {
            int size = Layouts.fixedSize(type);
            return new FixedListData(
                    size, validity == null ? values : fillNullRows(values, offsets, validity, size), validity, 0, rows);
        }
        ColumnData data = new ListData(offsets, values, validity, 0, rows);
        ColumnData shape = new FixedListData(rank, new FixedData(4, shapes, null, 0, rows * rank), validity, 0, rows);
        return new StructData(List.of(data, shape), validity, 0, rows);
    }

    /** Checks one list against the dimensions from {@code axis} on, settles open ones, and counts its values. */
    private int measure(ListData lists, int index, int axis, int row) {
        if (lists.isNull(index)) {
            throw mismatch(row, "has a null in place of an inner list");
        }
        int length = lists.lengthOf(index);
        if (axis == depth - 1) {
            if (innerOpen < 0 ? length != innerSize : length % innerSize != 0) {
                throw mismatch(row, (depth == 1 ? "has " : "has an inner list of ") + length + " values");
            }
            if (innerOpen >= 0) {
                settle(innerOpen, length / innerSize, row);
            }
            return length;
        }
        settle(axis, length, row);
        int values = 0;
        for (int i = 0; i < length; i++) {
            values += measure((ListData) lists.child(), lists.start(index) + i, axis + 1, row);
        }
        return values;
    }

    private void settle(int axis, int length, int row) {
        if (found[axis] != TensorType.OPEN && found[axis] != length) {
            throw mismatch(
                    row,
                    "has " + length + " entries along dimension " + axis + " where " + found[axis] + " are expected");
        }
        found[axis] = length;
    }

    private ColumnData fillNullRows(ColumnData values, int[] offsets, byte[] validity, int size) {
        int rows = offsets.length - 1;
        int[] sources = new int[rows];
        int[] starts = new int[rows];
        int[] lengths = new int[rows];
        for (int row = 0; row < rows; row++) {
            boolean valid = Bits.get(validity, row);
            sources[row] = valid ? 0 : 1;
            starts[row] = valid ? offsets[row] : 0;
            lengths[row] = size;
        }
        ColumnData blank = values instanceof FixedData fixed
                ? new FixedData(fixed.width(), new byte[Bytes.arrayLength((long) size * fixed.width())], null, 0, size)
                : new BytesData(new int[size + 1], Bytes.EMPTY, null, 0, size);
        return Gather.column(new ColumnData[] {values, blank}, Picks.ranges(sources, starts, lengths));
    }

    private BadRowException mismatch(int row, String problem) {
        return new BadRowException(
                row, problem + ", which does not fit the declared shape " + Shapes.format(type.shape()));
    }
}
