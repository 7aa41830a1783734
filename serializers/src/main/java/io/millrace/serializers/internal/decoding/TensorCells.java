package io.millrace.serializers.internal.decoding;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.shapes.Tensors;
import java.util.Arrays;

/**
 * Decodes binary cells that each hold one tensor of fixed-width values, straight into the column's buffer. A subclass
 * reports a bad cell as a {@link BadDataException}.
 */
public abstract class TensorCells implements ColumnDecoder {
    private final ColumnType type;
    private final ReaderMemory memory;
    private final int[] declared;
    private final int width;

    /** The type is a tensor, a list for one open dimension, or a single value for none. */
    protected TensorCells(ColumnType type, ReaderMemory memory) {
        this.type = type;
        this.memory = memory;
        declared = Tensors.shapeOf(type).stream().mapToInt(Integer::intValue).toArray();
        width = Layouts.width(Tensors.elementOf(type));
    }

    /** The shape of the cell's tensor, from its header alone. The array may be reused by the next call. */
    protected abstract int[] shape(byte[] cell, int from, int length);

    /** Writes the values, row-major and little-endian. It follows {@link #shape} of the same cell at once. */
    protected abstract void unpack(byte[] cell, int from, int length, byte[] target, int at);

    @Override
    public final boolean expands() {
        return true;
    }

    @Override
    public final long decodedBytes(ColumnData stored, int row) {
        try {
            return sizeOf(checkedShape((BytesData) stored, row));
        } catch (BadDataException e) {
            throw e.inRow(row);
        }
    }

    @Override
    public final ColumnData decode(ColumnData stored) {
        BytesData cells = (BytesData) stored;
        int rows = cells.length();
        boolean fixed = Arrays.stream(declared).allMatch(dimension -> dimension != TensorType.OPEN);
        long total = fixed ? sizeOf(declared) * rows : 0;
        for (int row = 0; !fixed && row < rows; row++) {
            total += cells.isNull(row) ? 0 : decodedBytes(cells, row);
        }
        byte[] values = memory.grow(Bytes.EMPTY, total);
        int[] shapes = new int[fixed ? 0 : rows * declared.length];
        int fixedBytes = fixed ? (int) sizeOf(declared) : 0;
        int at = 0;
        int row = 0;
        try {
            for (; row < rows; row++) {
                int size = fixedBytes;
                if (!cells.isNull(row)) {
                    int[] shape = checkedShape(cells, row);
                    if (!fixed) {
                        System.arraycopy(shape, 0, shapes, row * shape.length, shape.length);
                        size = (int) sizeOf(shape);
                    }
                    unpack(cells.values(), cells.start(row), cells.start(row + 1) - cells.start(row), values, at);
                }
                at += size;
            }
        } catch (BadDataException e) {
            throw e.inRow(row);
        }
        return Tensors.column(
                type, new FixedData(width, values, null, 0, values.length / width), shapes, cells.ownValidity(), rows);
    }

    private int[] checkedShape(BytesData cells, int row) {
        int[] shape = shape(cells.values(), cells.start(row), cells.start(row + 1) - cells.start(row));
        Tensors.checkShape(shape, declared, row);
        return shape;
    }

    private long sizeOf(int[] shape) {
        double size = width;
        for (int dimension : shape) {
            size *= dimension;
        }
        memory.checkCell((long) size, "it");
        return (long) size;
    }
}
