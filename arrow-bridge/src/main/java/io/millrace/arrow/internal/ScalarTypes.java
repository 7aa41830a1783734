package io.millrace.arrow.internal;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.FixedBinaryType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TimeResolution;
import io.millrace.tensors.TimeType;
import io.millrace.tensors.TimestampType;
import io.millrace.tensors.internal.layout.Layouts;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** The types of single values, in both directions. */
final class ScalarTypes {
    private ScalarTypes() {}

    static ArrowType toArrow(ColumnType type) {
        int bits = 8 * Layouts.width(type);
        if (type instanceof DecimalType decimal) {
            return new ArrowType.Decimal(decimal.precision(), decimal.scale(), bits);
        } else if (type instanceof TimeType time) {
            return new ArrowType.Time(unit(time.resolution()), bits);
        } else if (type instanceof TimestampType timestamp) {
            return new ArrowType.Timestamp(unit(timestamp.resolution()), timestamp.zone());
        } else if (type instanceof FixedBinaryType binary) {
            if (binary.width() == 0) {
                throw new IllegalArgumentException("arrow-vector cannot hold " + binary + "; leave the column out");
            }
            return new ArrowType.FixedSizeBinary(binary.width());
        }
        return switch ((ScalarType) type) {
            case NULL -> ArrowType.Null.INSTANCE;
            case BOOL -> ArrowType.Bool.INSTANCE;
            case INT8, INT16, INT32, INT64 -> new ArrowType.Int(bits, true);
            case UINT8, UINT16, UINT32, UINT64 -> new ArrowType.Int(bits, false);
            case FLOAT16 -> new ArrowType.FloatingPoint(FloatingPointPrecision.HALF);
            case FLOAT32 -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
            case FLOAT64 -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case STRING -> ArrowType.Utf8.INSTANCE;
            case BINARY -> ArrowType.Binary.INSTANCE;
            case DATE -> new ArrowType.Date(DateUnit.DAY);
        };
    }

    static ColumnType fromArrow(ArrowType type) {
        if (type instanceof ArrowType.LargeUtf8 || type instanceof ArrowType.Utf8View) {
            return ScalarType.STRING;
        } else if (type instanceof ArrowType.LargeBinary || type instanceof ArrowType.BinaryView) {
            return ScalarType.BINARY;
        } else if (type instanceof ArrowType.FixedSizeBinary binary) {
            return new FixedBinaryType(binary.getByteWidth());
        } else if (type instanceof ArrowType.Decimal decimal
                && (decimal.getBitWidth() == 256 || (decimal.getBitWidth() == 128 && decimal.getPrecision() <= 38))) {
            return new DecimalType(decimal.getPrecision(), decimal.getScale());
        } else if (type instanceof ArrowType.Time time) {
            return new TimeType(resolution(time.getUnit()));
        } else if (type instanceof ArrowType.Timestamp timestamp) {
            // To Arrow, an empty zone is no zone.
            String zone = timestamp.getTimezone();
            return new TimestampType(resolution(timestamp.getUnit()), zone == null || zone.isEmpty() ? null : zone);
        }
        for (ScalarType scalar : ScalarType.values()) {
            if (toArrow(scalar).equals(type)) {
                return scalar;
            }
        }
        throw new IllegalArgumentException("Arrow's " + type + " has no Millrace type; cast it or leave it out");
    }

    private static TimeUnit unit(TimeResolution resolution) {
        return switch (resolution) {
            case SECONDS -> TimeUnit.SECOND;
            case MILLIS -> TimeUnit.MILLISECOND;
            case MICROS -> TimeUnit.MICROSECOND;
            case NANOS -> TimeUnit.NANOSECOND;
        };
    }

    private static TimeResolution resolution(TimeUnit unit) {
        return switch (unit) {
            case SECOND -> TimeResolution.SECONDS;
            case MILLISECOND -> TimeResolution.MILLIS;
            case MICROSECOND -> TimeResolution.MICROS;
            case NANOSECOND -> TimeResolution.NANOS;
        };
    }
}
