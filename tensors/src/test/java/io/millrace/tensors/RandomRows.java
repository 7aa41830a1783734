package io.millrace.tensors;

import static io.millrace.tensors.ScalarType.BOOL;
import static io.millrace.tensors.ScalarType.FLOAT32;
import static io.millrace.tensors.ScalarType.INT16;
import static io.millrace.tensors.ScalarType.INT32;
import static io.millrace.tensors.ScalarType.INT64;
import static io.millrace.tensors.ScalarType.NULL;
import static io.millrace.tensors.ScalarType.STRING;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.AbstractMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Random nested schemas, and rows for them in the form that {@link Column#get} gives. */
final class RandomRows {
    private static final List<ColumnType> SINGLE =
            List.of(NULL, BOOL, INT16, INT32, INT64, FLOAT32, STRING, new DecimalType(30, 1), new FixedBinaryType(3));

    private final Random random;

    RandomRows(Random random) {
        this.random = random;
    }

    TensorSchema schema() {
        return new TensorSchema(fields(3));
    }

    List<Object> row(TensorSchema schema, double nullShare) {
        return schema.fields().stream()
                .map(field -> value(field.type(), nullShare))
                .toList();
    }

    private List<TensorField> fields(int depth) {
        return IntStream.range(0, random.nextInt(4))
                .mapToObj(i -> new TensorField("f" + i, type(depth)))
                .toList();
    }

    private ColumnType type(int depth) {
        ColumnType single = SINGLE.get(random.nextInt(SINGLE.size()));
        return switch (random.nextInt(depth == 0 ? 3 : 7)) {
            case 0, 1 -> single;
            case 2 -> TensorType.of(single, random.nextInt(4) - 1, random.nextInt(4) - 1);
            case 3, 4 -> new ListType(type(depth - 1));
            case 5 -> new MapType(STRING, type(depth - 1));
            default -> new StructType(fields(depth - 1));
        };
    }

    private Object value(ColumnType type, double nullShare) {
        if (type == NULL || random.nextDouble() < nullShare) {
            return null;
        } else if (type instanceof ListType list) {
            return several(random.nextInt(4), () -> value(list.element(), nullShare));
        } else if (type instanceof TensorType tensor) {
            int[] shape = tensor.shape().stream()
                    .mapToInt(d -> d == TensorType.OPEN ? random.nextInt(3) : d)
                    .toArray();
            return several(shape[0], () -> several(shape[1], () -> value(tensor.element(), nullShare)));
        } else if (type instanceof MapType map) {
            return several(
                    random.nextInt(3),
                    () -> new AbstractMap.SimpleEntry<>(value(STRING, 0), value(map.value(), nullShare)));
        } else if (type instanceof StructType struct) {
            Map<String, Object> fields = new HashMap<>();
            struct.fields().forEach(field -> fields.put(field.name(), value(field.type(), nullShare)));
            return fields;
        } else if (type instanceof DecimalType) {
            return BigDecimal.valueOf(random.nextLong(), 1);
        } else if (type instanceof FixedBinaryType) {
            byte[] bytes = new byte[3];
            random.nextBytes(bytes);
            return ByteBuffer.wrap(bytes);
        }
        return switch ((ScalarType) type) {
            case BOOL -> random.nextBoolean();
            case INT16 -> (int) (short) random.nextInt();
            case INT32 -> random.nextInt();
            case INT64 -> random.nextLong();
            case FLOAT32 -> random.nextFloat();
            default ->
                new BigInteger(1 + random.nextInt(120), random).toString(36).substring(1);
        };
    }

    private static List<Object> several(int count, Supplier<Object> value) {
        return Stream.generate(value).limit(count).toList();
    }
}
