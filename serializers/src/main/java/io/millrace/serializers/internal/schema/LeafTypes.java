package io.millrace.serializers.internal.schema;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.FixedBinaryType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TimeResolution;
import io.millrace.tensors.TimeType;
import io.millrace.tensors.TimestampType;
import io.millrace.tensors.internal.layout.Layouts;
import java.util.EnumSet;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** The type that a leaf is read as. An annotation that is unknown, or does not suit the stored type, is ignored. */
final class LeafTypes {
    private static final String UTC = "UTC";

    private LeafTypes() {}

    static int storedWidth(SchemaElement element) {
        return switch (element.getType()) {
            case BOOLEAN -> 1;
            case INT32, FLOAT -> 4;
            case INT64, DOUBLE -> 8;
            case INT96 -> 12;
            case BYTE_ARRAY -> Layouts.VARIABLE;
            case FIXED_LEN_BYTE_ARRAY -> {
                if (element.getType_length() <= 0) {
                    throw BadDataException.damaged("column '" + element.getName() + "' claims values of "
                            + element.getType_length() + " bytes");
                }
                yield element.getType_length();
            }
        };
    }

    /** An annotation that is ignored may have ordered the values in a way of its own. INT96 has no agreed order. */
    static boolean isSorted(SchemaElement element) {
        boolean plain = !element.isSetLogicalType() && !element.isSetConverted_type();
        return element.getType() != Type.INT96
                && (plain
                        || annotated(element) != null
                        || (element.isSetLogicalType()
                                && element.getLogicalType().isSetUUID()));
    }

    private static @Nullable ColumnType annotated(SchemaElement element) {
        // INTERVAL has no logical type, and parquet-java gives it the one that otherwise means "always null".
        ColumnType annotated = element.isSetLogicalType() && element.getConverted_type() != ConvertedType.INTERVAL
                ? logical(element.getLogicalType())
                : null;
        if (annotated == null && element.isSetConverted_type()) {
            annotated = converted(element);
        }
        return annotated != null && suits(annotated, element) ? annotated : null;
    }

    static ColumnType of(SchemaElement element) {
        ColumnType annotated = annotated(element);
        if (annotated != null) {
            return annotated;
        }
        return switch (element.getType()) {
            case BOOLEAN -> ScalarType.BOOL;
            case INT32 -> ScalarType.INT32;
            case INT64 -> ScalarType.INT64;
            case INT96 -> new TimestampType(TimeResolution.MICROS, null);
            case FLOAT -> ScalarType.FLOAT32;
            case DOUBLE -> ScalarType.FLOAT64;
            case BYTE_ARRAY -> ScalarType.BINARY;
            case FIXED_LEN_BYTE_ARRAY -> new FixedBinaryType(storedWidth(element));
        };
    }

    private static boolean suits(ColumnType type, SchemaElement element) {
        Type physical = element.getType();
        if (type == ScalarType.NULL) {
            return true;
        } else if (type == ScalarType.STRING) {
            return physical == Type.BYTE_ARRAY;
        } else if (type == ScalarType.FLOAT16) {
            return physical == Type.FIXED_LEN_BYTE_ARRAY && element.getType_length() == 2;
        } else if (type instanceof DecimalType) {
            return EnumSet.of(Type.INT32, Type.INT64, Type.BYTE_ARRAY, Type.FIXED_LEN_BYTE_ARRAY)
                    .contains(physical);
        }
        return physical == (Layouts.width(type) == 8 ? Type.INT64 : Type.INT32);
    }

    private static @Nullable ColumnType logical(LogicalType logical) {
        if (logical.getSetField() == null) {
            return null;
        }
        return switch (logical.getSetField()) {
            case STRING, ENUM, JSON -> ScalarType.STRING;
            case DATE -> ScalarType.DATE;
            case FLOAT16 -> ScalarType.FLOAT16;
            case UNKNOWN -> ScalarType.NULL;
            case DECIMAL ->
                decimal(
                        logical.getDECIMAL().getPrecision(),
                        logical.getDECIMAL().getScale());
            case INTEGER ->
                integer(logical.getINTEGER().getBitWidth(), logical.getINTEGER().isIsSigned());
            case TIME -> {
                TimeResolution resolution = resolution(logical.getTIME().getUnit());
                yield resolution == null ? null : new TimeType(resolution);
            }
            case TIMESTAMP -> {
                TimeResolution resolution = resolution(logical.getTIMESTAMP().getUnit());
                yield resolution == null
                        ? null
                        : new TimestampType(resolution, logical.getTIMESTAMP().isIsAdjustedToUTC() ? UTC : null);
            }
            default -> null;
        };
    }

    private static @Nullable ColumnType converted(SchemaElement element) {
        return switch (element.getConverted_type()) {
            case UTF8, ENUM, JSON -> ScalarType.STRING;
            case DECIMAL -> decimal(element.getPrecision(), element.getScale());
            case DATE -> ScalarType.DATE;
            case TIME_MILLIS -> new TimeType(TimeResolution.MILLIS);
            case TIME_MICROS -> new TimeType(TimeResolution.MICROS);
            case TIMESTAMP_MILLIS -> new TimestampType(TimeResolution.MILLIS, UTC);
            case TIMESTAMP_MICROS -> new TimestampType(TimeResolution.MICROS, UTC);
            case INT_8 -> ScalarType.INT8;
            case INT_16 -> ScalarType.INT16;
            case INT_32 -> ScalarType.INT32;
            case INT_64 -> ScalarType.INT64;
            case UINT_8 -> ScalarType.UINT8;
            case UINT_16 -> ScalarType.UINT16;
            case UINT_32 -> ScalarType.UINT32;
            case UINT_64 -> ScalarType.UINT64;
            default -> null;
        };
    }

    private static @Nullable ColumnType decimal(int precision, int scale) {
        return precision >= 1 && precision <= 76 && scale >= -76 && scale <= 76
                ? new DecimalType(precision, scale)
                : null;
    }

    private static @Nullable ColumnType integer(int bits, boolean signed) {
        return switch (bits) {
            case 8 -> signed ? ScalarType.INT8 : ScalarType.UINT8;
            case 16 -> signed ? ScalarType.INT16 : ScalarType.UINT16;
            case 32 -> signed ? ScalarType.INT32 : ScalarType.UINT32;
            case 64 -> signed ? ScalarType.INT64 : ScalarType.UINT64;
            default -> null;
        };
    }

    private static @Nullable TimeResolution resolution(TimeUnit unit) {
        if (unit.isSetMILLIS()) {
            return TimeResolution.MILLIS;
        } else if (unit.isSetMICROS()) {
            return TimeResolution.MICROS;
        }
        return unit.isSetNANOS() ? TimeResolution.NANOS : null;
    }
}
