package io.millrace.serializers.internal.writing;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TimeResolution;
import io.millrace.tensors.TimeType;
import io.millrace.tensors.TimestampType;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.values.Scalars;
import java.math.BigInteger;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.Float16Type;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;

/** How Parquet's schema describes single values. The old annotations are set too, as the format asks. */
final class LeafElements {
    private static final int INT32_DIGITS = 9;
    private static final int INT64_DIGITS = 18;

    private LeafElements() {}

    static SchemaElement of(String name, ColumnType type) {
        SchemaElement element = new SchemaElement(name);
        if (type instanceof ScalarType scalar) {
            return scalar(element, scalar);
        } else if (type instanceof DecimalType decimal) {
            return decimal(element, decimal);
        } else if (type instanceof TimeType time) {
            if (!unit(time.resolution()).isSetNANOS()) {
                element.setConverted_type(
                        unit(time.resolution()).isSetMILLIS() ? ConvertedType.TIME_MILLIS : ConvertedType.TIME_MICROS);
            }
            return element.setType(Layouts.width(time) == Integer.BYTES ? Type.INT32 : Type.INT64)
                    .setLogicalType(
                            LogicalType.TIME(new org.apache.parquet.format.TimeType(false, unit(time.resolution()))));
        } else if (type instanceof TimestampType stamp) {
            TimeUnit unit = unit(stamp.resolution());
            if (!unit.isSetNANOS()) {
                element.setConverted_type(
                        unit.isSetMILLIS() ? ConvertedType.TIMESTAMP_MILLIS : ConvertedType.TIMESTAMP_MICROS);
            }
            return element.setType(Type.INT64)
                    .setLogicalType(LogicalType.TIMESTAMP(
                            new org.apache.parquet.format.TimestampType(stamp.zone() != null, unit)));
        }
        return element.setType(Type.FIXED_LEN_BYTE_ARRAY).setType_length(Layouts.width(type));
    }

    private static SchemaElement scalar(SchemaElement element, ScalarType type) {
        return switch (type) {
            case NULL -> element.setType(Type.INT32).setLogicalType(LogicalType.UNKNOWN(new NullType()));
            case BOOL -> element.setType(Type.BOOLEAN);
            case INT32 -> element.setType(Type.INT32);
            case INT64 -> element.setType(Type.INT64);
            case INT8, INT16, UINT8, UINT16, UINT32, UINT64 -> integer(element, type);
            case FLOAT16 ->
                element.setType(Type.FIXED_LEN_BYTE_ARRAY)
                        .setType_length(2)
                        .setLogicalType(LogicalType.FLOAT16(new Float16Type()));
            case FLOAT32 -> element.setType(Type.FLOAT);
            case FLOAT64 -> element.setType(Type.DOUBLE);
            case STRING ->
                element.setType(Type.BYTE_ARRAY)
                        .setLogicalType(LogicalType.STRING(new StringType()))
                        .setConverted_type(ConvertedType.UTF8);
            case BINARY -> element.setType(Type.BYTE_ARRAY);
            case DATE ->
                element.setType(Type.INT32)
                        .setLogicalType(LogicalType.DATE(new DateType()))
                        .setConverted_type(ConvertedType.DATE);
        };
    }

    private static SchemaElement integer(SchemaElement element, ScalarType type) {
        int bits = 8 * Layouts.width(type);
        boolean signed = !Scalars.isUnsigned(type);
        return element.setType(bits == Long.SIZE ? Type.INT64 : Type.INT32)
                .setLogicalType(LogicalType.INTEGER(new IntType((byte) bits, signed)))
                .setConverted_type(ConvertedType.valueOf((signed ? "INT_" : "UINT_") + bits));
    }

    private static SchemaElement decimal(SchemaElement element, DecimalType type) {
        if (type.precision() <= INT64_DIGITS) {
            element.setType(type.precision() <= INT32_DIGITS ? Type.INT32 : Type.INT64);
        } else {
            element.setType(Type.FIXED_LEN_BYTE_ARRAY)
                    .setType_length(BigInteger.TEN.pow(type.precision()).bitLength() / 8 + 1);
        }
        return element.setLogicalType(
                        LogicalType.DECIMAL(new org.apache.parquet.format.DecimalType(type.scale(), type.precision())))
                .setConverted_type(ConvertedType.DECIMAL)
                .setScale(type.scale())
                .setPrecision(type.precision());
    }

    private static TimeUnit unit(TimeResolution resolution) {
        return switch (resolution) {
            case SECONDS, MILLIS -> TimeUnit.MILLIS(new MilliSeconds());
            case MICROS -> TimeUnit.MICROS(new MicroSeconds());
            case NANOS -> TimeUnit.NANOS(new NanoSeconds());
        };
    }
}
