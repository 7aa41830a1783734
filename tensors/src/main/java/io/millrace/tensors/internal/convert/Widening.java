package io.millrace.tensors.internal.convert;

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
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.shapes.Tensors;
import io.millrace.tensors.internal.values.Scalars;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which types hold all the values of which others. */
public final class Widening {
    /** Narrowest first. */
    private static final List<ScalarType> NUMBERS = List.of(
            ScalarType.INT8,
            ScalarType.UINT8,
            ScalarType.INT16,
            ScalarType.UINT16,
            ScalarType.INT32,
            ScalarType.UINT32,
            ScalarType.INT64,
            ScalarType.UINT64,
            ScalarType.FLOAT16,
            ScalarType.FLOAT32,
            ScalarType.FLOAT64);

    private static final int MOST_DIGITS = 76;

    private Widening() {}

    /**
     * The narrowest type that holds the values of both, or null if there is none.
     *
     * @param anyZone whether a timestamp without a zone may be taken for one in the other's zone
     */
    public static @Nullable ColumnType common(ColumnType a, ColumnType b, boolean anyZone) {
        if (a.equals(b) || b == ScalarType.NULL) {
            return a;
        } else if (a == ScalarType.NULL) {
            return b;
        } else if (a instanceof TensorType || b instanceof TensorType) {
            return a instanceof TensorType tensor ? tensors(tensor, b, anyZone) : tensors((TensorType) b, a, anyZone);
        } else if (a instanceof ListType x && b instanceof ListType y) {
            ColumnType element = common(x.element(), y.element(), anyZone);
            return element == null ? null : new ListType(element);
        } else if (a instanceof MapType x && b instanceof MapType y) {
            ColumnType key = common(x.key(), y.key(), anyZone);
            ColumnType value = common(x.value(), y.value(), anyZone);
            return key == null || value == null ? null : new MapType(key, value);
        } else if (a instanceof StructType x && b instanceof StructType y) {
            return structs(x, y, anyZone);
        } else if (a instanceof TimestampType x && b instanceof TimestampType y) {
            return !anyZone && !Objects.equals(x.zone(), y.zone())
                    ? null
                    : new TimestampType(
                            x.resolution().ticksPerSecond() > y.resolution().ticksPerSecond()
                                    ? x.resolution()
                                    : y.resolution(),
                            x.zone() == null ? y.zone() : x.zone());
        }
        return singleValues(a, b);
    }

    /** Whether one type of single values holds those of another. A finer timestamp may still lack the range. */
    public static boolean holds(ColumnType wide, ColumnType narrow) {
        if (wide.equals(narrow)) {
            return true;
        } else if (wide instanceof DecimalType decimal) {
            DecimalType other = asDecimal(narrow);
            return other != null && decimal.scale() >= other.scale() && wholeDigits(decimal) >= wholeDigits(other);
        } else if (Scalars.isInteger(wide) && Scalars.isInteger(narrow)) {
            return Layouts.width(wide) > Layouts.width(narrow)
                    && (Scalars.isUnsigned(narrow) || !Scalars.isUnsigned(wide));
        } else if (Scalars.isFloat(wide)) {
            // A float's significand covers the integers of half its width.
            return (Scalars.isFloat(narrow) || Scalars.isInteger(narrow))
                    && Layouts.width(wide) > Layouts.width(narrow);
        } else if (wide instanceof TimeType x && narrow instanceof TimeType y) {
            return x.resolution().ticksPerSecond() > y.resolution().ticksPerSecond();
        } else if (wide instanceof TimestampType x && narrow instanceof TimestampType y) {
            return Objects.equals(x.zone(), y.zone())
                    && x.resolution().ticksPerSecond() > y.resolution().ticksPerSecond();
        } else if (wide instanceof TimestampType stamp) {
            return narrow == ScalarType.DATE && stamp.zone() == null;
        }
        return wide == ScalarType.BINARY && isBytes(narrow);
    }

    private static @Nullable ColumnType singleValues(ColumnType a, ColumnType b) {
        if (holds(a, b) || holds(b, a)) {
            return holds(a, b) ? a : b;
        } else if (isBytes(a) && isBytes(b)) {
            return ScalarType.BINARY;
        }
        DecimalType x = asDecimal(a);
        DecimalType y = asDecimal(b);
        if (x != null && y != null && (a instanceof DecimalType || b instanceof DecimalType)) {
            int scale = Math.max(x.scale(), y.scale());
            int digits = Math.max(wholeDigits(x), wholeDigits(y)) + scale;
            return digits > MOST_DIGITS ? null : new DecimalType(digits, scale);
        }
        return NUMBERS.stream()
                .filter(type -> holds(type, a) && holds(type, b))
                .findFirst()
                .orElse(null);
    }

    /** A writer that stores no Arrow schema leaves a tensor as a list, whose rows are then checked against the shape. */
    private static @Nullable ColumnType tensors(TensorType tensor, ColumnType other, boolean anyZone) {
        List<Integer> shape = Tensors.shapeOf(other);
        ColumnType otherElement = Tensors.elementOf(other);
        if (other instanceof ListType && tensor.shape().size() > 1) {
            shape = tensor.shape();
            otherElement = Tensors.innermost(other);
        }
        ColumnType element = common(tensor.element(), otherElement, anyZone);
        if (element == null
                || shape.size() != tensor.shape().size()
                || !Tensors.shapeOf(element).isEmpty()) {
            return null;
        }
        List<Integer> common = new ArrayList<>();
        for (int i = 0; i < shape.size(); i++) {
            common.add(shape.get(i).equals(tensor.shape().get(i)) ? shape.get(i) : TensorType.OPEN);
        }
        return Tensors.type(element, common);
    }

    private static @Nullable ColumnType structs(StructType a, StructType b, boolean anyZone) {
        Map<String, TensorField> fields = new LinkedHashMap<>();
        a.fields().forEach(field -> fields.put(field.name(), field));
        for (TensorField field : b.fields()) {
            ColumnType type = common(fields.getOrDefault(field.name(), field).type(), field.type(), anyZone);
            if (type == null) {
                return null;
            }
            fields.put(field.name(), new TensorField(field.name(), type));
        }
        return new StructType(List.copyOf(fields.values()));
    }

    private static boolean isBytes(ColumnType type) {
        return type == ScalarType.STRING || type == ScalarType.BINARY || type instanceof FixedBinaryType;
    }

    private static @Nullable DecimalType asDecimal(ColumnType type) {
        if (Scalars.isInteger(type)) {
            int bits = 8 * Layouts.width(type) - (Scalars.isUnsigned(type) ? 0 : 1);
            return new DecimalType(BigInteger.ONE.shiftLeft(bits).toString().length(), 0);
        }
        return type instanceof DecimalType decimal ? decimal : null;
    }

    private static int wholeDigits(DecimalType type) {
        return type.precision() - type.scale();
    }
}
