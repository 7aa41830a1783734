package io.millrace.arrow.internal;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.layout.Layouts;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Describes a Millrace type as an Arrow field. */
public final class FieldWriter {
    private FieldWriter() {}

    public static Field field(String name, ColumnType type) {
        if (type instanceof TensorType tensor) {
            return NestedLists.standInFor(tensor) ? field(name, NestedLists.type(tensor)) : tensor(name, tensor);
        } else if (type instanceof ListType list) {
            return nullable(name, ArrowType.List.INSTANCE, List.of(field("item", list.element())));
        } else if (type instanceof StructType struct) {
            return nullable(
                    name,
                    ArrowType.Struct.INSTANCE,
                    struct.fields().stream()
                            .map(field -> field(field.name(), field.type()))
                            .toList());
        } else if (type instanceof MapType map) {
            Field entries = nullable(
                    "entries",
                    ArrowType.Struct.INSTANCE,
                    List.of(required(field("key", map.key())), field("value", map.value())));
            return nullable(name, new ArrowType.Map(false), List.of(required(entries)));
        }
        return nullable(name, ScalarTypes.toArrow(type), List.of());
    }

    private static Field tensor(String name, TensorType tensor) {
        Field storage = tensor.isFixed()
                ? fixedList(name, tensor.element(), Layouts.fixedSize(tensor))
                : nullable(
                        name,
                        ArrowType.Struct.INSTANCE,
                        List.of(
                                field("data", new ListType(tensor.element())),
                                fixedList(
                                        "shape",
                                        ScalarType.INT32,
                                        tensor.shape().size())));
        return new Field(
                name, new FieldType(true, storage.getType(), null, TensorMetadata.of(tensor)), storage.getChildren());
    }

    private static Field fixedList(String name, ColumnType element, int size) {
        return nullable(name, new ArrowType.FixedSizeList(size), List.of(field("item", element)));
    }

    private static Field nullable(String name, ArrowType type, List<Field> children) {
        return new Field(name, FieldType.nullable(type), children);
    }

    private static Field required(Field field) {
        return new Field(
                field.getName(), new FieldType(false, field.getType(), null, field.getMetadata()), field.getChildren());
    }
}
