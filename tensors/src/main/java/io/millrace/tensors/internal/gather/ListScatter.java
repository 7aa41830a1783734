package io.millrace.tensors.internal.gather;

import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.ListData;

/**
 * Reorders a column of short lists of numbers, the usual ragged tensor.
 *
 * <p>It reads the rows in their old order and writes each to its new place. The sources have long left the cache and
 * are best read in sequence, while the outputs have just been cleared and are still in it.
 */
final class ListScatter {
    /** Longer rows are copied as fast in any order. */
    private static final int LONGEST_ROW = 1024;
    /** The outputs of a larger column would not stay in the cache. */
    private static final long MOST_BYTES = 8 << 20;

    /** Up to this size of a column, no output can be too long for an array. */
    private static final long MOST_REUSED_BYTES = 1 << 30;

    private final int[] order;
    private final int[] bounds;
    private final OutputArrays arrays;
    // By old row: its length, its output, and where its values go in that.
    private int[] lengths = new int[0];
    private int[] outputOf = new int[0];
    private int[] starts = new int[0];

    /** Output {@code i} takes the rows {@code order[bounds[i]]} up to {@code order[bounds[i + 1]]}. */
    ListScatter(int[] order, int[] bounds, OutputArrays arrays) {
        this.arrays = arrays;
        this.order = order;
        this.bounds = bounds;
    }

    boolean suits(ColumnData[] sources) {
        long size = 0;
        for (ColumnData source : sources) {
            if (!(source instanceof ListData lists
                    && lists.child() instanceof FixedData values
                    && values.validity() == null)) {
                return false;
            }
            size += 4L * lists.length()
                    + (long) Math.max(1, values.width()) * (lists.start(lists.length()) - lists.start(0));
        }
        return pays(size, order.length, arrays);
    }

    /** Long rows gain nothing by the order of copying, but {@link Gather} cannot fill arrays that are reused. */
    static boolean pays(long bytes, int rows, OutputArrays arrays) {
        return bytes <= (long) LONGEST_ROW * rows ? bytes <= MOST_BYTES : arrays.reuses() && bytes <= MOST_REUSED_BYTES;
    }

    ColumnData[] reorder(ColumnData[] sources) {
        if (lengths.length == 0) {
            lengths = new int[order.length];
            outputOf = new int[order.length];
            starts = new int[order.length];
        }
        int row = 0;
        for (ColumnData source : sources) {
            measure((ListData) source, row);
            row += source.length();
        }
        int width = ((FixedData) ((ListData) sources[0]).child()).width();
        ColumnData[] outputs = new ColumnData[bounds.length - 1];
        byte[][] targets = new byte[outputs.length][];
        ValidityGather validity = new ValidityGather(sources, order);
        for (int i = 0; i < outputs.length; i++) {
            int[] offsets = place(i);
            int count = offsets[offsets.length - 1];
            targets[i] = arrays.take(count * width);
            outputs[i] = new ListData(
                    offsets,
                    new FixedData(width, targets[i], null, 0, count),
                    validity.of(bounds[i], offsets.length - 1),
                    0,
                    offsets.length - 1);
        }
        row = 0;
        for (ColumnData source : sources) {
            copy((ListData) source, row, targets);
            row += source.length();
        }
        return outputs;
    }

    private void measure(ListData source, int firstRow) {
        for (int i = 0; i < source.length(); i++) {
            lengths[firstRow + i] = source.lengthOf(i);
        }
    }

    /** Gives the rows of one output their places, and returns its offsets. */
    private int[] place(int output) {
        int from = bounds[output];
        int[] offsets = new int[bounds[output + 1] - from + 1];
        for (int i = 0; i + 1 < offsets.length; i++) {
            int row = order[from + i];
            outputOf[row] = output;
            starts[row] = offsets[i];
            offsets[i + 1] = offsets[i] + lengths[row];
        }
        return offsets;
    }

    private void copy(ListData source, int firstRow, byte[][] targets) {
        FixedData values = (FixedData) source.child();
        byte[] bytes = values.values();
        int width = values.width();
        int from = values.position(source.start(0));
        for (int row = firstRow; row < firstRow + source.length(); row++) {
            System.arraycopy(bytes, from, targets[outputOf[row]], starts[row] * width, lengths[row] * width);
            from += lengths[row] * width;
        }
    }
}
