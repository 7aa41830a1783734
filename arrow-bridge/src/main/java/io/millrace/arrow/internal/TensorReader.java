package io.millrace.arrow.internal;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.layout.Bits;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.FixedListData;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.layout.ListData;
import io.millrace.tensors.internal.layout.StructData;
import io.millrace.tensors.internal.shapes.Reshaper;
import io.millrace.tensors.internal.shapes.Shapes;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.jspecify.annotations.Nullable;

/** Copies tensors out of Arrow, and checks each against its shape. Null tensors must already be gaps in the rows. */
final class TensorReader {
    private TensorReader() {}

    /** Reads fixed-size lists, nested to any depth, as one flat list a row. */
    static FixedListData fixed(TensorType type, FixedSizeListVector vector, Rows present, byte @Nullable [] validity) {
        Rows elements = present.times(vector.getListSize());
        FieldVector child = VectorReader.storage(vector.getDataVector());
        while (child instanceof FixedSizeListVector inner) {
            byte[] lists = VectorReader.validity(inner, elements);
            elements.forEachRun((from, to, count) -> {
                if (lists != null && Bits.count(lists, to, count) < count) {
                    throw new IllegalArgumentException("a null in place of an inner list does not fit " + type
                            + "; cast the column to plain lists");
                }
            });
            elements = elements.times(inner.getListSize());
            child = VectorReader.storage(inner.getDataVector());
        }
        int size = Layouts.fixedSize(type);
        ColumnData values = VectorReader.read(type.element(), child, elements);
        return new FixedListData(
                size,
                validity == null ? values : blankUnderNullRows(values, validity, size, present.length()),
                validity,
                0,
                present.length());
    }

    /** Reads the fields of a variable-shape tensor. At rank 1 it is a list, and with no open dimension it is fixed. */
    static ColumnData variable(ColumnType type, List<FieldVector> fields, Rows present, byte @Nullable [] validity) {
        List<Integer> declared = type instanceof TensorType tensor ? tensor.shape() : List.of(TensorType.OPEN);
        ColumnType listType = type instanceof TensorType tensor ? new ListType(tensor.element()) : type;
        ListData data = (ListData) VectorReader.read(listType, fields.get(0), present);
        FixedListData shapes = (FixedListData)
                VectorReader.read(TensorType.of(ScalarType.INT32, declared.size()), fields.get(1), present);
        present.forEachRun((from, to, count) -> {
            for (int row = to; row < to + count; row++) {
                check(declared, data, shapes, row);
            }
        });
        if (!(type instanceof TensorType tensor)) {
            return data;
        }
        return tensor.isFixed()
                ? Reshaper.apply(data, tensor)
                : new StructData(List.of(data, shapes), validity, 0, present.length());
    }

    private static void check(List<Integer> declared, ListData data, FixedListData shapes, int row) {
        FixedData dimensions = (FixedData) shapes.elements(row);
        if (data.isNull(row) || shapes.isNull(row) || dimensions.nullCount() > 0) {
            throw new IllegalArgumentException("tensor " + row + " is not null, but its data or shape is");
        }
        int[] shape = new int[declared.size()];
        boolean fits = true;
        long size = 1;
        for (int axis = 0; axis < shape.length; axis++) {
            shape[axis] = Bytes.getInt(dimensions.values(), dimensions.position(axis));
            fits &= shape[axis] >= 0 && (declared.get(axis) == TensorType.OPEN || declared.get(axis) == shape[axis]);
            // Capped above any list's length, so that the product cannot wrap around to it.
            size = Math.min(size * shape[axis], 1L << 31);
        }
        if (!fits || size != data.lengthOf(row)) {
            throw new IllegalArgumentException("tensor " + row + " has the shape " + Arrays.toString(shape)
                    + (fits
                            ? " but " + data.lengthOf(row) + " values"
                            : ", which does not fit " + Shapes.format(declared)));
        }
    }

    /** The row is null, not its elements: without a bitmap below, gathers and views stay on their fast path. */
    private static ColumnData blankUnderNullRows(ColumnData values, byte[] rowValidity, int size, int rows) {
        byte[] bits = values.validity();
        if (bits == null) {
            return values;
        }
        for (int row = 0; row < rows; row++) {
            if (!Bits.get(rowValidity, row)) {
                Bits.setRange(bits, row * size, size);
            }
        }
        if (values.nullCount() > 0) {
            return values;
        } else if (values instanceof BytesData bytes) {
            return new BytesData(bytes.offsets(), bytes.values(), null, 0, bytes.length());
        }
        FixedData fixed = (FixedData) values;
        return new FixedData(fixed.width(), fixed.values(), null, 0, fixed.length());
    }
}
