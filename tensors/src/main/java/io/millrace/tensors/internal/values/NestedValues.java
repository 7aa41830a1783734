package io.millrace.tensors.internal.values;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.layout.Layouts;
import java.lang.reflect.Array;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes apart the Java objects that users give for lists, maps, structs and tensors. */
final class NestedValues {
    /** A tensor's row-major values, as an array or a list, and its shape. */
    record Flat(Object values, int[] shape) {}

    private NestedValues() {}

    /** A collection or any array, as a list. */
    static List<?> sequence(ColumnType type, Object value) {
        if (value instanceof Collection<?> collection) {
            return collection instanceof List<?> list ? list : new ArrayList<>(collection);
        }
        ScalarEncoder.require(value.getClass().isArray(), type, value);
        return new AbstractList<@Nullable Object>() {
            @Override
            public @Nullable Object get(int index) {
                return Array.get(value, index);
            }

            @Override
            public int size() {
                return Array.getLength(value);
            }
        };
    }

    /** A map or a list of entries, as lists of a key and a value. */
    static List<?> pairs(ColumnType type, Object value) {
        List<List<?>> pairs = new ArrayList<>();
        for (Object item : value instanceof Map<?, ?> map ? map.entrySet() : sequence(type, value)) {
            if (!(item instanceof Map.Entry<?, ?> entry) || entry.getKey() == null) {
                throw ScalarEncoder.misfit(type, value);
            }
            pairs.add(Arrays.asList(entry.getKey(), entry.getValue()));
        }
        return pairs;
    }

    /** A map by name or a list by position, in the struct's order. */
    static List<?> fields(StructType type, Object value) {
        if (value instanceof Map<?, ?> map) {
            List<String> names = type.fields().stream().map(TensorField::name).toList();
            ScalarEncoder.require(names.containsAll(map.keySet()), type, value);
            return names.stream().map(map::get).toList();
        }
        List<?> fields = sequence(type, value);
        ScalarEncoder.require(fields.size() == type.fields().size(), type, value);
        return fields;
    }

    /** Flat values, or values nested to the tensor's rank. */
    static Flat flatten(TensorType type, Object value) {
        int[] shape = type.shape().stream().mapToInt(Integer::intValue).toArray();
        List<?> outer = sequence(type, value);
        if (shape.length > 1 && (outer.isEmpty() ? shape[0] <= 0 : isSequence(type, outer.get(0)))) {
            List<@Nullable Object> values = new ArrayList<>();
            collect(type, outer, shape, 0, values);
            Arrays.setAll(shape, axis -> Math.max(shape[axis], 0));
            return new Flat(values, shape);
        }
        int size = Layouts.fixedSize(type);
        int open = Collections.frequency(type.shape(), TensorType.OPEN);
        if (open == 0 ? outer.size() != size : open > 1 || size == 0 || outer.size() % size != 0) {
            throw new IllegalArgumentException("a flat list of " + outer.size() + " values does not fit " + type);
        }
        Arrays.setAll(shape, axis -> shape[axis] == TensorType.OPEN ? outer.size() / size : shape[axis]);
        return new Flat(value, shape);
    }

    private static void collect(TensorType type, List<?> items, int[] shape, int axis, List<@Nullable Object> values) {
        if (shape[axis] != TensorType.OPEN && shape[axis] != items.size()) {
            throw new IllegalArgumentException(items.size() + " entries along dimension " + axis + " do not fit " + type
                    + ", which has " + shape[axis] + " here");
        }
        shape[axis] = items.size();
        for (Object item : items) {
            if (axis == shape.length - 1) {
                values.add(item);
            } else if (item == null) {
                throw new IllegalArgumentException("a null inner list does not fit " + type);
            } else if (item instanceof byte[] bytes && type.element() == ScalarType.UINT8) {
                List<Integer> unsigned = IntStream.range(0, bytes.length)
                        .mapToObj(i -> bytes[i] & 0xFF)
                        .toList();
                collect(type, unsigned, shape, axis + 1, values);
            } else {
                collect(type, sequence(type, item), shape, axis + 1, values);
            }
        }
    }

    private static boolean isSequence(TensorType type, @Nullable Object item) {
        if (item instanceof byte[]) {
            return Scalars.isNumber(type.element());
        }
        return item instanceof Collection || (item != null && item.getClass().isArray());
    }
}
