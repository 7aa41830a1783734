package io.millrace.arrow.internal;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.layout.Layouts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Finds the Millrace type of an Arrow field, or says why there is none. */
public final class FieldReader {
    private FieldReader() {}

    /** Reads the fields of a schema or a struct. Messages call each of them a {@code kind}. */
    public static List<TensorField> fields(List<Field> fields, String kind) {
        List<TensorField> result = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (Field field : fields) {
            String name = field.getName() == null ? "" : field.getName();
            try {
                if (!names.add(name)) {
                    throw new IllegalArgumentException("the name stands twice; rename one");
                }
                result.add(new TensorField(name, type(field)));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(kind + " '" + name + "': " + e.getMessage(), e);
            }
        }
        return result;
    }

    private static ColumnType type(Field field) {
        if (field.getDictionary() != null) {
            throw new IllegalArgumentException("it is dictionary-encoded; decode it first");
        }
        return switch (TensorMetadata.extension(field)) {
            case TensorMetadata.FIXED -> fixedTensor(field);
            case TensorMetadata.VARIABLE -> variableTensor(field);
            default -> plain(field);
        };
    }

    private static ColumnType plain(Field field) {
        ArrowType storage = storage(field);
        return switch (storage.getTypeID()) {
            case List, LargeList, ListView, LargeListView -> new ListType(type(onlyChild(field)));
            case FixedSizeList -> fixedList(onlyChild(field), ((ArrowType.FixedSizeList) storage).getListSize());
            case Struct -> new StructType(fields(field.getChildren(), "field"));
            case Map -> map(onlyChild(field));
            default -> ScalarTypes.fromArrow(storage);
        };
    }

    private static ColumnType fixedList(Field child, int size) {
        ColumnType element = type(child);
        if (element instanceof TensorType inner
                && TensorMetadata.extension(child).isEmpty()) {
            return new TensorType(
                    inner.element(),
                    Stream.concat(Stream.of(size), inner.shape().stream()).toList());
        }
        boolean nested = element instanceof ListType
                || element instanceof MapType
                || element instanceof StructType
                || element instanceof TensorType;
        return nested ? new ListType(element) : TensorType.of(element, size);
    }

    private static MapType map(Field entries) {
        if (entries.getChildren().size() != 2) {
            throw new IllegalArgumentException("a map's entries are a key and a value, not " + entries);
        }
        return new MapType(
                type(entries.getChildren().get(0)), type(entries.getChildren().get(1)));
    }

    private static TensorType fixedTensor(Field field) {
        if (!(storage(field) instanceof ArrowType.FixedSizeList list)) {
            throw new IllegalArgumentException(
                    TensorMetadata.FIXED + " is stored as a fixed-size list, not as " + storage(field));
        }
        TensorType tensor = new TensorType(type(onlyChild(field)), TensorMetadata.shape(field));
        if (Layouts.fixedSize(tensor) != list.getListSize()) {
            throw new IllegalArgumentException(
                    "the shape " + tensor.shape() + " does not fit lists of " + list.getListSize() + " values");
        }
        return tensor;
    }

    private static ColumnType variableTensor(Field field) {
        if (!(plain(field) instanceof StructType struct
                && new TensorSchema(struct.fields()).names().equals(List.of("data", "shape"))
                && struct.fields().get(0).type() instanceof ListType data
                && storage(field.getChildren().get(1)) instanceof ArrowType.FixedSizeList dimensions
                && struct.fields().get(1).type().equals(TensorType.of(ScalarType.INT32, dimensions.getListSize())))) {
            throw new IllegalArgumentException(TensorMetadata.VARIABLE
                    + " is stored as a struct of a list 'data' and a fixed-size list 'shape' of int32, not as "
                    + field);
        }
        List<Integer> shape = TensorMetadata.uniformShape(field, dimensions.getListSize());
        return shape.equals(List.of(TensorType.OPEN)) ? data : new TensorType(data.element(), shape);
    }

    private static ArrowType storage(Field field) {
        return field.getType() instanceof ArrowType.ExtensionType extension ? extension.storageType() : field.getType();
    }

    private static Field onlyChild(Field field) {
        if (field.getChildren().size() != 1) {
            throw new IllegalArgumentException("a list has one child field, and " + field + " has "
                    + field.getChildren().size());
        }
        return field.getChildren().get(0);
    }
}
