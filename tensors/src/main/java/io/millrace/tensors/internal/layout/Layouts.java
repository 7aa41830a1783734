package io.millrace.tensors.internal.layout;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.FixedBinaryType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.TimeType;
import io.millrace.tensors.TimestampType;
import java.util.Arrays;

/**
 * Which {@link ColumnData} holds which type.
 *
 * <ul>
 *   <li>Strings and binaries: {@link BytesData}. Every other single value: {@link FixedData}.
 *   <li>A list: {@link ListData}. A map: a list of the struct (key, value).
 *   <li>A tensor of a fixed shape: {@link FixedListData} of its flattened values.
 *   <li>A tensor with open dimensions: the struct (data: a list of flattened values, shape: a fixed list of int32).
 * </ul>
 */
public final class Layouts {
    /** The width of a type that is not held in a {@link FixedData}. */
    public static final int VARIABLE = -1;

    private Layouts() {}

    /** The bytes of one value, or {@link #VARIABLE}. */
    public static int width(ColumnType type) {
        if (type instanceof ScalarType scalar) {
            return switch (scalar) {
                case NULL -> 0;
                case BOOL, INT8, UINT8 -> 1;
                case INT16, UINT16, FLOAT16 -> 2;
                case INT32, UINT32, FLOAT32, DATE -> 4;
                case INT64, UINT64, FLOAT64 -> 8;
                case STRING, BINARY -> VARIABLE;
            };
        } else if (type instanceof DecimalType decimal) {
            return decimal.precision() <= 38 ? 16 : 32;
        } else if (type instanceof TimeType time) {
            return time.resolution().ticksPerSecond() <= 1000 ? 4 : 8;
        } else if (type instanceof TimestampType) {
            return 8;
        }
        return type instanceof FixedBinaryType binary ? binary.width() : VARIABLE;
    }

    /** Maps and open tensors as the lists and structs that hold them; any other type as it is. */
    public static ColumnType storage(ColumnType type) {
        if (type instanceof MapType map) {
            return new ListType(
                    StructType.of(new TensorField("key", map.key()), new TensorField("value", map.value())));
        } else if (type instanceof TensorType tensor && !tensor.isFixed()) {
            return StructType.of(
                    new TensorField("data", new ListType(tensor.element())),
                    new TensorField(
                            "shape",
                            TensorType.of(ScalarType.INT32, tensor.shape().size())));
        }
        return type;
    }

    /** The product of a tensor's dimensions, leaving out the open ones. */
    public static int fixedSize(TensorType tensor) {
        int size = 1;
        for (int dimension : tensor.shape()) {
            size *= Math.abs(dimension);
        }
        return size;
    }

    /** What a row takes even if it is null, which its stored size does not show. */
    public static long leastBytes(ColumnType type) {
        if (type instanceof TensorType tensor && tensor.isFixed()) {
            return fixedSize(tensor) * leastBytes(tensor.element());
        } else if (type instanceof StructType struct) {
            return struct.fields().stream()
                    .mapToLong(field -> leastBytes(field.type()))
                    .sum();
        }
        return width(type) == VARIABLE ? 4 : width(type);
    }

    /** The shape of one row of a tensor column. */
    public static int[] shape(TensorType tensor, ColumnData data, int row) {
        int[] shape = new int[tensor.shape().size()];
        if (data instanceof StructData struct) {
            FixedData dimensions =
                    (FixedData) ((FixedListData) struct.children().get(1)).elements(row);
            Arrays.setAll(shape, i -> Bytes.getInt(dimensions.values(), dimensions.position(i)));
        } else {
            Arrays.setAll(shape, i -> tensor.shape().get(i));
        }
        return shape;
    }

    /** The flattened values of one row of a list, map or tensor column. */
    public static ColumnData elements(ColumnData data, int row) {
        if (data instanceof FixedListData fixed) {
            return fixed.elements(row);
        }
        return lists(data).elements(row);
    }

    /** The flattened values of all rows of a list, map or tensor column. */
    public static ColumnData elements(ColumnData data) {
        return data instanceof FixedListData fixed ? fixed.child() : lists(data).elements();
    }

    /** The bytes of the value buffers that a column keeps alive, which for a slice are more than its own. */
    public static long retainedBytes(ColumnData data) {
        if (data instanceof FixedData fixed) {
            return fixed.values().length;
        } else if (data instanceof BytesData bytes) {
            return bytes.values().length + 4L * bytes.offsets().length;
        } else if (data instanceof ListData lists) {
            return retainedBytes(lists.child()) + 4L * lists.offsets().length;
        } else if (data instanceof FixedListData lists) {
            return retainedBytes(lists.child());
        }
        return ((StructData) data)
                .children().stream().mapToLong(Layouts::retainedBytes).sum();
    }

    /** The lists that hold a list, map or open tensor column. */
    public static ListData lists(ColumnData data) {
        return (ListData) (data instanceof StructData tensor ? tensor.children().get(0) : data);
    }
}
