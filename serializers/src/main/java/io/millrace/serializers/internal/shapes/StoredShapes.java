package io.millrace.serializers.internal.shapes;

import io.millrace.serializers.internal.decoding.Decoding;
import io.millrace.serializers.internal.shapes.ArrowField.Kind;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.internal.layout.Layouts;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The shapes that a file itself states: in the Arrow schema of its footer, or by holding Spark's ML vectors. Tools
 * that rewrite files often carry an old Arrow schema along, so it counts only where Parquet's schema agrees with it.
 */
public final class StoredShapes {
    private final Map<String, ArrowField> columns;

    private StoredShapes(Map<String, ArrowField> columns) {
        this.columns = columns;
    }

    /** Takes the footer's {@code ARROW:schema}. It never throws: what is damaged states no shape. */
    public static StoredShapes parse(@Nullable String arrowSchema) {
        return new StoredShapes(arrowSchema == null ? Map.of() : ArrowSchemaReader.shapedColumns(arrowSchema));
    }

    /**
     * How a column, or a field of a struct, gets its natural type; null if it is read as stored. Where a tensor's
     * metadata is invalid, the result refuses each row that is not null.
     *
     * @param path the column's name, and then those of the fields that lead to it
     * @param stored the type that Parquet's schema gives it
     */
    public @Nullable Decoding find(List<String> path, ColumnType stored) {
        ArrowField field = columns.get(path.get(0));
        for (String name : path.subList(1, path.size())) {
            field = child(field, name);
        }
        return decoding(field, stored);
    }

    /**
     * The unit of each duration, which Parquet stores as a bare integer. A key is the names that lead to it, joined by
     * dots, without those of lists' elements.
     */
    public Map<String, String> durationUnits() {
        Map<String, String> units = new HashMap<>();
        columns.forEach((name, field) -> addUnits(name, field, units));
        return units;
    }

    private static void addUnits(String path, ArrowField field, Map<String, String> units) {
        if (field.kind() == Kind.DURATION) {
            units.put(path, org.apache.arrow.flatbuf.TimeUnit.name(field.size()).toLowerCase(Locale.ROOT) + "s");
        }
        field.children()
                .forEach((name, child) ->
                        addUnits(field.kind() == Kind.STRUCT ? path + "." + name : path, child, units));
    }

    private static @Nullable Decoding decoding(@Nullable ArrowField field, ColumnType stored) {
        if (stored.equals(SparkVectors.STORED)) {
            return new SparkVectors();
        }
        Decoding tensor = field == null ? null : ArrowTensors.find(field, stored);
        if (tensor != null) {
            return tensor;
        } else if (stored instanceof ListType list) {
            Decoding element = decoding(field != null && field.isList() ? field.element() : null, list.element());
            return element == null ? null : new InLists(new ListType(element.type()), element);
        } else if (stored instanceof StructType struct) {
            List<TensorField> fields = struct.fields();
            return InStructs.of(
                    struct,
                    i -> decoding(
                            child(field, fields.get(i).name()), fields.get(i).type()));
        }
        return stored instanceof MapType map ? inMaps(field, map) : null;
    }

    /** Writers differ on the names of the key and the value, so they go by their places. */
    private static @Nullable Decoding inMaps(@Nullable ArrowField field, MapType stored) {
        List<ArrowField> stated = field != null && field.kind() == Kind.MAP
                ? List.copyOf(field.element().children().values())
                : List.of();
        StructType pair = (StructType) ((ListType) Layouts.storage(stored)).element();
        InStructs pairs = InStructs.of(
                pair,
                i -> decoding(
                        stated.size() == 2 ? stated.get(i) : null,
                        pair.fields().get(i).type()));
        if (pairs == null) {
            return null;
        }
        List<TensorField> decoded = pairs.type().fields();
        return new InLists(new MapType(decoded.get(0).type(), decoded.get(1).type()), pairs);
    }

    private static @Nullable ArrowField child(@Nullable ArrowField struct, String name) {
        return struct != null && struct.kind() == Kind.STRUCT
                ? struct.children().get(name)
                : null;
    }
}
