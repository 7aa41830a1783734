package io.millrace.tensors.internal.values;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.FixedBinaryType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.TimeResolution;
import io.millrace.tensors.TimeType;
import io.millrace.tensors.TimestampType;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.layout.StructData;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads any value as the Java object that {@link io.millrace.tensors.Column#get} documents. */
public final class JavaValues {
    private JavaValues() {}

    public static @Nullable Object get(ColumnType type, ColumnData data, int row) {
        if (data.isNull(row)) {
            return null;
        } else if (type instanceof ScalarType scalar) {
            return scalar(scalar, data, row);
        } else if (type instanceof DecimalType decimal) {
            return Scalars.asDecimal(decimal, (FixedData) data, row);
        } else if (type instanceof FixedBinaryType) {
            return Scalars.asBytes(type, data, row);
        } else if (type instanceof TimeType time) {
            return time(time, Scalars.asLong(type, data, row));
        } else if (type instanceof TimestampType timestamp) {
            return timestamp(timestamp, Scalars.asLong(type, data, row));
        } else if (type instanceof ListType list) {
            return all(list.element(), Layouts.elements(data, row));
        } else if (type instanceof TensorType tensor) {
            return nest(all(tensor.element(), Layouts.elements(data, row)), Layouts.shape(tensor, data, row), 0);
        } else if (type instanceof MapType map) {
            return entries(map, (StructData) Layouts.elements(data, row));
        }
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (TensorField field : ((StructType) type).fields()) {
            fields.put(
                    field.name(),
                    get(field.type(), ((StructData) data).children().get(fields.size()), row));
        }
        return fields;
    }

    private static @Nullable Object scalar(ScalarType type, ColumnData data, int row) {
        return switch (type) {
            case NULL -> null;
            case BOOL -> Scalars.asBoolean(type, data, row);
            case INT8, INT16, INT32, UINT8, UINT16 -> (int) Scalars.asLong(type, data, row);
            case INT64, UINT32 -> Scalars.asLong(type, data, row);
            case UINT64 -> Scalars.unsigned(Scalars.bits(type, (FixedData) data, row));
            case FLOAT16, FLOAT32 -> (float) Scalars.asDouble(type, data, row);
            case FLOAT64 -> Scalars.asDouble(type, data, row);
            case STRING -> Scalars.asString(type, data, row);
            case BINARY -> Scalars.asBytes(type, data, row);
            case DATE -> LocalDate.ofEpochDay(Scalars.asLong(type, data, row));
        };
    }

    private static LocalTime time(TimeType type, long ticks) {
        long perSecond = type.resolution().ticksPerSecond();
        if (ticks < 0 || ticks >= 86_400 * perSecond) {
            throw new IllegalArgumentException(
                    ticks + " " + type.resolution() + " is not a time of day; use getLong()");
        }
        return LocalTime.ofNanoOfDay(ticks * (1_000_000_000 / perSecond));
    }

    private static Object timestamp(TimestampType type, long ticks) {
        try {
            Instant instant = instant(type.resolution(), ticks);
            return type.zone() == null ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC) : instant;
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    ticks + " " + type.resolution() + " is beyond Java's calendar; use getLong()", e);
        }
    }

    private static Instant instant(TimeResolution resolution, long ticks) {
        long perSecond = resolution.ticksPerSecond();
        return Instant.ofEpochSecond(
                Math.floorDiv(ticks, perSecond), Math.floorMod(ticks, perSecond) * (1_000_000_000 / perSecond));
    }

    private static List<@Nullable Object> all(ColumnType type, ColumnData data) {
        List<@Nullable Object> values = new ArrayList<>(data.length());
        for (int i = 0; i < data.length(); i++) {
            values.add(get(type, data, i));
        }
        return values;
    }

    private static List<@Nullable Object> nest(List<@Nullable Object> flat, int[] shape, int axis) {
        if (axis == shape.length - 1) {
            return flat;
        }
        List<@Nullable Object> nested = new ArrayList<>();
        for (int i = 0; i < shape[axis]; i++) {
            int stride = flat.size() / shape[axis];
            nested.add(nest(flat.subList(i * stride, (i + 1) * stride), shape, axis + 1));
        }
        return nested;
    }

    private static List<Map.Entry<?, ?>> entries(MapType type, StructData pairs) {
        List<Map.Entry<?, ?>> entries = new ArrayList<>(pairs.length());
        for (int i = 0; i < pairs.length(); i++) {
            entries.add(new AbstractMap.SimpleImmutableEntry<>(
                    get(type.key(), pairs.children().get(0), i),
                    get(type.value(), pairs.children().get(1), i)));
        }
        return entries;
    }
}
