package io.millrace.delta.internal.schema;

import io.delta.kernel.internal.types.TypeWideningChecker;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TypeChange;
import io.millrace.delta.internal.Refusal;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.TimeResolution;
import io.millrace.tensors.TimestampType;
import java.util.List;

/** A table's schema in Millrace's types. */
public final class DeltaTypes {
    private DeltaTypes() {}

    public static TensorSchema schemaOf(StructType schema) {
        return new TensorSchema(fields(schema, ""));
    }

    public static String unsupported(String column, String type) {
        return column + " has the type " + type
                + ", which Millrace does not support. Read a copy of the table without it.";
    }

    private static List<TensorField> fields(StructType struct, String prefix) {
        return struct.fields().stream()
                .map(field -> new TensorField(field.getName(), typeOf(field, prefix + field.getName())))
                .toList();
    }

    private static ColumnType typeOf(StructField field, String column) {
        for (TypeChange change : field.getTypeChanges()) {
            if (!TypeWideningChecker.isWideningSupported(change.getFrom(), change.getTo())) {
                throw new Refusal("column '" + column + "' was changed from " + change.getFrom() + " to "
                        + change.getTo() + ", which is no type widening that Millrace supports.");
            }
        }
        DataType type = field.getDataType();
        if (type instanceof StructType struct) {
            return new io.millrace.tensors.StructType(fields(struct, column + "."));
        } else if (type instanceof ArrayType array) {
            return new ListType(typeOf(array.getElementField(), column));
        } else if (type instanceof MapType map) {
            return new io.millrace.tensors.MapType(
                    typeOf(map.getKeyField(), column), typeOf(map.getValueField(), column));
        } else if (type instanceof DecimalType decimal) {
            return new io.millrace.tensors.DecimalType(decimal.getPrecision(), decimal.getScale());
        } else if (type instanceof StringType) {
            // A collation changes how text compares and not what is stored, and the protocol lets readers ignore it.
            return ScalarType.STRING;
        }
        return switch (type.toString()) {
            case "boolean" -> ScalarType.BOOL;
            case "byte" -> ScalarType.INT8;
            case "short" -> ScalarType.INT16;
            case "integer" -> ScalarType.INT32;
            case "long" -> ScalarType.INT64;
            case "float" -> ScalarType.FLOAT32;
            case "double" -> ScalarType.FLOAT64;
            case "binary" -> ScalarType.BINARY;
            case "date" -> ScalarType.DATE;
            case "timestamp" -> new TimestampType(TimeResolution.MICROS, "UTC");
            case "timestamp_ntz" -> new TimestampType(TimeResolution.MICROS, null);
            default -> throw new Refusal(unsupported("column '" + column + "'", type.toString()));
        };
    }
}
