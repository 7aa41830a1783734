package io.millrace.tensors.internal.shapes;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.gather.Gather;
import io.millrace.tensors.internal.gather.Picks;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.FixedListData;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.layout.ListData;
import io.millrace.tensors.internal.values.ScalarEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A column seen as one row-major block: its element type, its values, and a shape that starts with the rows. */
public record DenseView(ColumnType element, FixedData values, int[] shape) {
    /**
     * Views a column as dense. Only nulls cause a copy.
     *
     * @param fill what stands in for nulls; without one they are refused
     * @throws IllegalArgumentException with the reason why the column is not dense
     */
    public static DenseView of(ColumnType type, ColumnData data, @Nullable Object fill) {
        List<Integer> shape = new ArrayList<>(List.of(data.length()));
        ColumnType element = type;
        ColumnData values = data;
        // For each entry of the block so far, its index in `values`, or -1 under a null. Absent while there is no null.
        int[] entries = null;
        while (true) {
            if (values.nullCount() > 0) {
                if (fill == null) {
                    throw new IllegalArgumentException("it holds a null; give a fill value to view it as a tensor");
                }
                entries = markNulls(entries, values);
            }
            if (!(element instanceof ListType || element instanceof TensorType)) {
                break;
            }
            int[] inner = commonShape(element, values);
            Arrays.stream(inner).forEach(shape::add);
            if (entries != null) {
                entries = descend(entries, values, Arrays.stream(inner).reduce(1, Math::multiplyExact));
            }
            element = element instanceof ListType list ? list.element() : ((TensorType) element).element();
            values = Layouts.elements(values);
        }
        if (!(values instanceof FixedData fixed) || element == ScalarType.NULL) {
            throw new IllegalArgumentException("it is " + type + ", and a tensor needs values of a fixed width");
        }
        FixedData block = entries == null || fill == null ? fixed : filled(element, fixed, entries, fill);
        return new DenseView(
                element, block, shape.stream().mapToInt(Integer::intValue).toArray());
    }

    private static int[] commonShape(ColumnType type, ColumnData data) {
        if (type instanceof TensorType tensor && tensor.isFixed()) {
            return Layouts.shape(tensor, data, 0);
        }
        int[] common = null;
        for (int row = 0; row < data.length(); row++) {
            if (data.isNull(row)) {
                continue;
            }
            int[] shape = type instanceof TensorType tensor
                    ? Layouts.shape(tensor, data, row)
                    : new int[] {((ListData) data).lengthOf(row)};
            if (common != null && !Arrays.equals(common, shape)) {
                throw new IllegalArgumentException("it is ragged, with shapes " + Arrays.toString(common) + " and "
                        + Arrays.toString(shape) + "; use offsets() and values(), or view one row");
            }
            common = shape;
        }
        if (common != null) {
            return common;
        }
        return type instanceof TensorType tensor
                ? tensor.shape().stream().mapToInt(d -> Math.max(d, 0)).toArray()
                : new int[1];
    }

    private static int[] markNulls(int @Nullable [] entries, ColumnData data) {
        int[] marked = entries == null ? IntStream.range(0, data.length()).toArray() : entries;
        Arrays.setAll(marked, i -> marked[i] < 0 || data.isNull(marked[i]) ? -1 : marked[i]);
        return marked;
    }

    private static int[] descend(int[] entries, ColumnData data, int size) {
        int[] below = new int[Bytes.arrayLength((long) entries.length * size)];
        ListData lists = data instanceof FixedListData ? null : Layouts.lists(data);
        for (int i = 0; i < entries.length; i++) {
            int entry = entries[i];
            int start = lists == null || entry < 0 ? entry * size : lists.start(entry) - lists.start(0);
            for (int k = 0; k < size; k++) {
                below[i * size + k] = entry < 0 ? -1 : start + k;
            }
        }
        return below;
    }

    private static FixedData filled(ColumnType element, FixedData values, int[] entries, Object fill) {
        byte[] filler = new byte[values.width()];
        ScalarEncoder.put(element, fill, filler, 0);
        int[] sources = new int[entries.length];
        for (int i = 0; i < entries.length; i++) {
            sources[i] = entries[i] < 0 ? 1 : 0;
            entries[i] = Math.max(entries[i], 0);
        }
        ColumnData[] both = {values, new FixedData(filler.length, filler, null, 0, 1)};
        return (FixedData) Gather.column(both, Picks.rows(sources, entries));
    }
}
