package io.millrace.serializers.internal.npy;

import io.millrace.serializers.internal.decoding.ColumnDecoder;
import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.shapes.Tensors;

/**
 * Decodes arrays of NumPy's strings, which are padded to one width with NULs: bytes (S) or UTF-32 (U). Either suits a
 * column of strings or of binaries, as UTF-8.
 */
final class StringArrays implements ColumnDecoder {
    private final ColumnType type;
    private final ColumnType element;
    private final int[] declared;
    private final ReaderMemory memory;
    private final ArrayCell array;

    StringArrays(ColumnType type, ReaderMemory memory) {
        this.type = type;
        this.memory = memory;
        element = Tensors.elementOf(type);
        declared = Tensors.shapeOf(type).stream().mapToInt(Integer::intValue).toArray();
        array = new ArrayCell(memory);
    }

    @Override
    public boolean expands() {
        return true;
    }

    /** At most: no string is longer as UTF-8, and without its padding. */
    @Override
    public long decodedBytes(ColumnData stored, int row) {
        try {
            open((BytesData) stored, row);
            return array.header().size() + 4L * array.header().count();
        } catch (BadDataException e) {
            throw e.inRow(row);
        }
    }

    @Override
    public ColumnData decode(ColumnData stored) {
        BytesData cells = (BytesData) stored;
        int rows = cells.length();
        int inNullRow = type instanceof TensorType tensor
                ? (tensor.isFixed() ? Layouts.fixedSize(tensor) : 0)
                : (declared.length == 0 ? 1 : 0);
        int[] shapes = memory.grow(new int[0], inNullRow > 0 ? 0 : (long) rows * declared.length);
        UnpaddedStrings strings = new UnpaddedStrings(element == ScalarType.STRING, memory);
        for (int row = 0; row < rows; row++) {
            try {
                if (cells.isNull(row)) {
                    strings.addEmpty(inNullRow);
                    continue;
                }
                int[] shape = open(cells, row);
                if (shapes.length > 0) {
                    System.arraycopy(shape, 0, shapes, row * shape.length, shape.length);
                }
                addValues(cells.values(), strings);
            } catch (BadDataException e) {
                throw e.inRow(row);
            }
        }
        return Tensors.column(type, strings.finish(), shapes, cells.ownValidity(), rows);
    }

    private int[] open(BytesData cells, int row) {
        array.open(cells.values(), cells.start(row), cells.start(row + 1) - cells.start(row));
        if (!array.header().dtype().isString() && array.header().count() > 0) {
            throw array.notOf(element);
        }
        int[] shape = array.shape(declared);
        Tensors.checkShape(shape, declared, row);
        return shape;
    }

    private void addValues(byte[] cell, UnpaddedStrings strings) {
        byte[] padded = memory.borrow(array.header().size(), "an array of strings");
        try {
            array.copyValues(cell, padded, 0);
            strings.add(padded, array.header().count(), array.header().dtype());
        } finally {
            memory.giveBack(padded);
        }
    }

    @Override
    public void close() {
        array.close();
    }
}
