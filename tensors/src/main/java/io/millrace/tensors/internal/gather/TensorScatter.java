package io.millrace.tensors.internal.gather;

import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.FixedListData;

/**
 * Reorders a column of small tensors of one shape. As {@link ListScatter} does, it reads the rows in their
 * old order, and here a row's new place is the same for every column.
 */
final class TensorScatter {
    private final int[] order;
    private final int[] bounds;
    private final OutputArrays arrays;

    // By old row: its output, and its row in that.
    private int[] outputOf = new int[0];
    private int[] places = new int[0];

    /** Output {@code i} takes the rows {@code order[bounds[i]]} up to {@code order[bounds[i + 1]]}. */
    TensorScatter(int[] order, int[] bounds, OutputArrays arrays) {
        this.arrays = arrays;
        this.order = order;
        this.bounds = bounds;
    }

    boolean suits(ColumnData[] sources) {
        long size = 0;
        for (ColumnData source : sources) {
            if (!(source instanceof FixedListData tensors
                    && tensors.child() instanceof FixedData values
                    && values.width() > 0
                    && values.validity() == null)) {
                return false;
            }
            size += values.sizeInBytes();
        }
        return ListScatter.pays(size, order.length, arrays);
    }

    ColumnData[] reorder(ColumnData[] sources) {
        if (places.length == 0) {
            place();
        }
        FixedListData first = (FixedListData) sources[0];
        int width = ((FixedData) first.child()).width();
        ColumnData[] outputs = new ColumnData[bounds.length - 1];
        byte[][] targets = new byte[outputs.length][];
        ValidityGather validity = new ValidityGather(sources, order);
        for (int i = 0; i < outputs.length; i++) {
            int rows = bounds[i + 1] - bounds[i];
            targets[i] = arrays.take(rows * first.size() * width);
            outputs[i] = new FixedListData(
                    first.size(),
                    new FixedData(width, targets[i], null, 0, rows * first.size()),
                    validity.of(bounds[i], rows),
                    0,
                    rows);
        }
        int row = 0;
        for (ColumnData source : sources) {
            copy((FixedData) ((FixedListData) source).child(), first.size() * width, row, source.length(), targets);
            row += source.length();
        }
        return outputs;
    }

    private void place() {
        outputOf = new int[order.length];
        places = new int[order.length];
        for (int output = 0; output + 1 < bounds.length; output++) {
            for (int i = bounds[output]; i < bounds[output + 1]; i++) {
                outputOf[order[i]] = output;
                places[order[i]] = i - bounds[output];
            }
        }
    }

    private void copy(FixedData values, int rowBytes, int firstRow, int rows, byte[][] targets) {
        byte[] bytes = values.values();
        int from = values.position(0);
        for (int row = firstRow; row < firstRow + rows; row++) {
            System.arraycopy(bytes, from, targets[outputOf[row]], places[row] * rowBytes, rowBytes);
            from += rowBytes;
        }
    }
}
