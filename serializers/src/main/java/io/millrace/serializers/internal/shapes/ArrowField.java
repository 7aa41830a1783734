package io.millrace.serializers.internal.shapes;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import java.util.Map;

/**
 * As much of a field of the stored Arrow schema as bears on shapes.
 *
 * @param size the length of a fixed-size list, or the unit of a duration
 * @param extension the name of its extension type, or empty
 * @param metadata the parameters of its extension type, or empty
 * @param children one for a list, the struct of the key and the value for a map, and the fields by name for a struct
 */
record ArrowField(Kind kind, int size, String extension, String metadata, Map<String, ArrowField> children) {
    /** Writers change units and widths on the way to Parquet, so single values are told apart only roughly. */
    enum Kind {
        FIXED_LIST,
        LIST,
        MAP,
        STRUCT,
        FLOAT,
        BYTES,
        BOOL,
        DURATION,
        OTHER_VALUE
    }

    boolean isList() {
        return kind == Kind.LIST || kind == Kind.FIXED_LIST;
    }

    /** The only child of a list or a map. */
    ArrowField element() {
        return children.values().iterator().next();
    }

    /** Whether it, or anything in it, may state a shape or a unit. */
    boolean hasShape() {
        if (kind == Kind.FIXED_LIST || kind == Kind.DURATION || ArrowTensors.isTensor(extension)) {
            return true;
        }
        for (ArrowField child : children.values()) {
            if (child.hasShape()) {
                return true;
            }
        }
        return false;
    }

    /** Whether both are single values, of a kind that one could have been written as the other. */
    boolean isValueOf(ColumnType stored) {
        if (stored instanceof ListType || stored instanceof MapType || stored instanceof StructType) {
            return false;
        } else if (stored == ScalarType.FLOAT16 || stored == ScalarType.FLOAT32 || stored == ScalarType.FLOAT64) {
            return kind == Kind.FLOAT;
        } else if (stored == ScalarType.STRING || stored == ScalarType.BINARY) {
            return kind == Kind.BYTES;
        }
        return stored == ScalarType.BOOL ? kind == Kind.BOOL : kind == Kind.OTHER_VALUE || kind == Kind.DURATION;
    }
}
