package io.millrace.arrow;

import static io.millrace.tensors.ScalarType.BINARY;
import static io.millrace.tensors.ScalarType.BOOL;
import static io.millrace.tensors.ScalarType.FLOAT64;
import static io.millrace.tensors.ScalarType.INT32;
import static io.millrace.tensors.ScalarType.INT64;
import static io.millrace.tensors.ScalarType.INT8;
import static io.millrace.tensors.ScalarType.NULL;
import static io.millrace.tensors.ScalarType.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Random nested types, and values for them that the builder takes and that Arrow's getters should give back. */
final class RandomColumns {
    /** One value, as it is given to the builder and as Arrow shows it. */
    record Value(Object given, Object arrow) {}

    private static final List<ColumnType> SINGLE = List.of(
            BOOL, INT8, INT32, INT64, FLOAT64, new DecimalType(20, 2), new DecimalType(50, 2), STRING, BINARY, NULL);
    private static final int FIXED_WIDTH_TYPES = 7;

    private final Random random;
    private final double nullShare;

    RandomColumns(Random random) {
        this.random = random;
        nullShare = 0.3 * random.nextInt(3);
    }

    ColumnType type(int depth) {
        return switch (random.nextInt(depth == 0 ? 3 : 7)) {
            case 0, 1 -> SINGLE.get(random.nextInt(SINGLE.size()));
            case 2 ->
                TensorType.of(
                        SINGLE.get(random.nextInt(FIXED_WIDTH_TYPES)),
                        random.nextBoolean() ? -1 : random.nextInt(3),
                        1 + random.nextInt(3));
            case 3, 4 -> new ListType(type(depth - 1));
            case 5 -> new MapType(STRING, type(depth - 1));
            default -> StructType.of(new TensorField("a", type(depth - 1)), new TensorField("b", type(depth - 1)));
        };
    }

    Value value(ColumnType type) {
        if (type == NULL || random.nextDouble() < nullShare) {
            return new Value(null, null);
        } else if (type instanceof ListType list) {
            return values(list.element(), random.nextInt(4));
        } else if (type instanceof TensorType tensor) {
            int outer = tensor.isFixed() ? tensor.shape().get(0) : random.nextInt(3);
            int inner = tensor.shape().get(1);
            Value flat = values(tensor.element(), outer * inner);
            return tensor.isFixed()
                    ? flat
                    : new Value(flat.given(), fields("data", flat.arrow(), "shape", List.of(outer, inner)));
        } else if (type instanceof MapType map) {
            List<Object> given = new ArrayList<>();
            List<Object> arrow = new ArrayList<>();
            for (int i = random.nextInt(3); i > 0; i--) {
                Value value = value(map.value());
                given.add(new AbstractMap.SimpleEntry<>("k" + i, value.given()));
                arrow.add(fields("key", "k" + i, "value", value.arrow()));
            }
            return new Value(given, arrow);
        } else if (type instanceof StructType struct) {
            Value a = value(struct.fields().get(0).type());
            Value b = value(struct.fields().get(1).type());
            return new Value(asList(a.given(), b.given()), fields("a", a.arrow(), "b", b.arrow()));
        }
        Object single = single(type);
        return new Value(single, single);
    }

    private Object single(ColumnType type) {
        if (type instanceof DecimalType) {
            return BigDecimal.valueOf(random.nextLong(), 2);
        }
        String text = Long.toString(random.nextLong()).substring(0, random.nextInt(10));
        return switch ((ScalarType) type) {
            case BOOL -> random.nextBoolean();
            case INT8 -> (byte) random.nextInt();
            case INT32 -> random.nextInt();
            case INT64 -> random.nextLong();
            case FLOAT64 -> random.nextGaussian();
            case STRING -> text;
            default -> ByteBuffer.wrap(text.getBytes(UTF_8));
        };
    }

    private Value values(ColumnType type, int count) {
        List<Value> values = Stream.generate(() -> value(type)).limit(count).toList();
        return new Value(
                values.stream().map(Value::given).toList(),
                values.stream().map(Value::arrow).toList());
    }

    private static Map<String, Object> fields(String firstName, Object first, String secondName, Object second) {
        Map<String, Object> fields = new HashMap<>();
        fields.put(firstName, first);
        fields.put(secondName, second);
        fields.values().removeIf(field -> field == null);
        return fields;
    }
}
