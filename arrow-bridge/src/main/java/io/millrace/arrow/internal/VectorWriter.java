package io.millrace.arrow.internal;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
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
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;

/** Copies a column into an empty vector of the field that {@link FieldWriter} gives for its type. */
public final class VectorWriter {
    /** The bytes of one Arrow buffer, still on the heap. */
    private record Range(byte[] bytes, int from, int length) {
        Range(byte[] bytes) {
            this(bytes, 0, bytes.length);
        }
    }

    private VectorWriter() {}

    public static void write(ColumnType type, ColumnData data, FieldVector vector) {
        int rows = data.length();
        List<FieldVector> children = vector.getChildrenFromFields();
        if (type == ScalarType.NULL) {
            vector.setValueCount(rows);
        } else if (type instanceof TensorType tensor && NestedLists.standInFor(tensor)) {
            write(NestedLists.type(tensor), NestedLists.data(tensor, data), vector);
        } else if (data instanceof FixedData fixed) {
            load(
                    vector,
                    data,
                    type == ScalarType.BOOL
                            ? bits(fixed)
                            : new Range(fixed.values(), fixed.position(0), rows * fixed.width()));
        } else if (data instanceof BytesData bytes) {
            load(
                    vector,
                    data,
                    offsets(bytes.offsets(), data),
                    new Range(bytes.values(), bytes.start(0), bytes.start(rows) - bytes.start(0)));
        } else if (data instanceof ListData lists) {
            if (type instanceof MapType) {
                MapKeys.require(lists);
            }
            load(vector, data, offsets(lists.offsets(), data));
            write(((ListType) Layouts.storage(type)).element(), lists.elements(), children.get(0));
        } else if (data instanceof FixedListData lists) {
            load(vector, data);
            write(((TensorType) type).element(), lists.child(), children.get(0));
        } else {
            load(vector, data);
            List<TensorField> fields = ((StructType) Layouts.storage(type)).fields();
            for (int i = 0; i < fields.size(); i++) {
                write(fields.get(i).type(), ((StructData) data).children().get(i), children.get(i));
            }
        }
    }

    /** Gives the vector the column's validity and then the other buffers, in Arrow's order. */
    private static void load(FieldVector vector, ColumnData data, Range... others) {
        List<ArrowBuf> buffers = new ArrayList<>();
        try {
            append(buffers, vector, validity(data));
            for (Range range : others) {
                append(buffers, vector, range);
            }
            vector.loadFieldBuffers(new ArrowFieldNode(data.length(), data.nullCount()), buffers);
        } finally {
            // The vector holds references of its own.
            buffers.forEach(ArrowBuf::close);
        }
    }

    private static void append(List<ArrowBuf> buffers, FieldVector vector, Range range) {
        ArrowBuf buffer = vector.getAllocator().buffer(range.length());
        buffers.add(buffer);
        buffer.setBytes(0, range.bytes(), range.from(), range.length());
    }

    private static Range validity(ColumnData data) {
        byte[] validity = data.ownValidity();
        if (validity == null) {
            validity = new byte[Bits.bytesFor(data.length())];
            Bits.setRange(validity, 0, data.length());
        }
        return new Range(validity);
    }

    /** The offsets of a slice, counted from 0. */
    private static Range offsets(int[] offsets, ColumnData data) {
        byte[] bytes = new byte[Bytes.arrayLength(4 * (data.length() + 1L))];
        int first = data.offset();
        for (int row = 0; row <= data.length(); row++) {
            Bytes.putInt(bytes, 4 * row, offsets[first + row] - offsets[first]);
        }
        return new Range(bytes);
    }

    private static Range bits(FixedData booleans) {
        byte[] bits = new byte[Bits.bytesFor(booleans.length())];
        byte[] values = booleans.values();
        int first = booleans.position(0);
        for (int row = 0; row < booleans.length(); row++) {
            bits[row >>> 3] |= (byte) ((values[first + row] == 0 ? 0 : 1) << (row & 7));
        }
        return new Range(bits);
    }
}
