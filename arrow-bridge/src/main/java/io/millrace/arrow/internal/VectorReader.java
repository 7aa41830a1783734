package io.millrace.arrow.internal;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.layout.Bits;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.layout.ListData;
import io.millrace.tensors.internal.layout.StructData;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.jspecify.annotations.Nullable;

/** Copies rows of a vector into a column of the type that {@link FieldReader} found for it. */
public final class VectorReader {
    private VectorReader() {}

    public static ColumnData read(ColumnType type, FieldVector source, Rows rows) {
        FieldVector vector = storage(source);
        int length = rows.length();
        if (type == ScalarType.NULL) {
            return new FixedData(0, Bytes.EMPTY, new byte[Bits.bytesFor(length)], 0, length);
        }
        byte[] validity = validity(vector, rows);
        if (Layouts.width(type) != Layouts.VARIABLE) {
            return ValueReader.fixed(Layouts.width(type), vector, rows, validity);
        }
        Rows present = rows.withoutNulls(validity);
        List<FieldVector> children = vector.getChildrenFromFields();
        if (type instanceof ScalarType) {
            return ValueReader.bytes(vector, present, validity);
        } else if (type instanceof StructType struct) {
            List<ColumnData> fields = IntStream.range(0, children.size())
                    .mapToObj(i -> read(struct.fields().get(i).type(), children.get(i), present))
                    .toList();
            return new StructData(fields, validity, 0, length);
        } else if (vector instanceof StructVector) {
            return TensorReader.variable(type, children, present, validity);
        } else if (type instanceof TensorType tensor) {
            return TensorReader.fixed(tensor, (FixedSizeListVector) vector, present, validity);
        }
        Spans spans = Spans.of(vector, present);
        ColumnData elements = read(((ListType) Layouts.storage(type)).element(), children.get(0), spans.elements());
        ListData lists = new ListData(spans.offsets(), elements, validity, 0, length);
        if (type instanceof MapType) {
            MapKeys.require(lists);
        }
        return lists;
    }

    /** The vector that holds the buffers, which a registered extension wraps. */
    static FieldVector storage(FieldVector vector) {
        return vector instanceof ExtensionTypeVector<?> extension ? extension.getUnderlyingVector() : vector;
    }

    /** A bit for each of the rows, clear for a null or a gap; null when all are set. */
    static byte @Nullable [] validity(FieldVector vector, Rows rows) {
        if (rows.reach() > vector.getValueCount()) {
            throw new IllegalArgumentException("a vector has " + vector.getValueCount() + " values where "
                    + rows.reach() + " are needed; set the root's row count after filling it");
        }
        byte[] validity = ValueReader.bits(vector.getValidityBuffer(), rows);
        return Bits.count(validity, 0, rows.length()) == rows.length() ? null : validity;
    }
}
