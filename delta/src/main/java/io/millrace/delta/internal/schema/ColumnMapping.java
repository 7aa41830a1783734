package io.millrace.delta.internal.schema;

import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.millrace.delta.internal.Refusal;
import io.millrace.serializers.internal.schema.StoredField;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** How a table finds its columns in its files. */
public enum ColumnMapping {
    NONE,
    NAME,
    ID;

    public static ColumnMapping of(Map<String, String> tableProperties) {
        String mode = tableProperties.getOrDefault("delta.columnMapping.mode", "none");
        return switch (mode.toLowerCase(Locale.ROOT)) {
            case "none" -> NONE;
            case "name" -> NAME;
            case "id" -> ID;
            default -> throw new Refusal("its column mapping mode is '" + mode + "', which Millrace does not support.");
        };
    }

    public List<StoredField> storedFields(StructType schema) {
        return this == NONE ? List.of() : children(schema);
    }

    /** For each partition key in order, its name in the schema and in the log. The log has names in every mode. */
    public Map<String, String> storedNames(StructType schema, List<String> partitionKeys) {
        Map<String, String> names = new LinkedHashMap<>();
        for (String key : partitionKeys) {
            StructField column = schema.fields().stream()
                    .filter(field -> field.getName().equalsIgnoreCase(key))
                    .findFirst()
                    .orElseThrow(
                            () -> new Refusal("its log is damaged: the partition key '" + key + "' is no column."));
            names.put(column.getName(), this == NONE ? key : storedName(column));
        }
        return names;
    }

    private List<StoredField> children(DataType type) {
        if (type instanceof StructType struct) {
            return struct.fields().stream().map(this::storedField).toList();
        } else if (type instanceof ArrayType array) {
            return children(array.getElementType());
        } else if (type instanceof MapType map) {
            return List.of(
                    new StoredField("key", "key", StoredField.BY_NAME, children(map.getKeyType())),
                    new StoredField("value", "value", StoredField.BY_NAME, children(map.getValueType())));
        }
        return List.of();
    }

    private StoredField storedField(StructField field) {
        int id = this == ID ? fieldId(field) : StoredField.BY_NAME;
        return new StoredField(field.getName(), storedName(field), id, children(field.getDataType()));
    }

    private static String storedName(StructField field) {
        if (field.getMetadata().get("delta.columnMapping.physicalName") instanceof String name) {
            return name;
        }
        throw unmapped(field, "physical name");
    }

    private static int fieldId(StructField field) {
        if (field.getMetadata().get("delta.columnMapping.id") instanceof Long id
                && id >= 0
                && id <= Integer.MAX_VALUE) {
            return id.intValue();
        }
        throw unmapped(field, "field id");
    }

    private static Refusal unmapped(StructField field, String what) {
        return new Refusal(
                "its log is damaged: it uses column mapping, and gives '" + field.getName() + "' no " + what + ".");
    }
}
