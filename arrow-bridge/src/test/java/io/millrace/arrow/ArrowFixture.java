package io.millrace.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.tensors.Column;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorBatchBuilder;
import io.millrace.tensors.TensorSchema;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.AfterEach;

/** An allocator that every test must leave empty, and short ways to describe Arrow's data. */
abstract class ArrowFixture {
    static final ArrowType INT = new ArrowType.Int(32, true);
    static final Field INT_ITEM = field("item", INT);

    final BufferAllocator allocator = new RootAllocator();

    @AfterEach
    void noArrowMemoryLeaks() {
        assertThat(allocator.getAllocatedMemory()).isZero();
        allocator.close();
    }

    static Field field(String name, ArrowType type, Field... children) {
        return new Field(name, FieldType.nullable(type), List.of(children));
    }

    static Field fixedList(String name, int size, Field child) {
        return field(name, new ArrowType.FixedSizeList(size), child);
    }

    static Field extension(Field storage, String name, String metadata) {
        Map<String, String> keys = Map.of("ARROW:extension:name", name, "ARROW:extension:metadata", metadata);
        return new Field(storage.getName(), new FieldType(true, storage.getType(), null, keys), storage.getChildren());
    }

    static Field fixedTensor(int size, String metadata) {
        return extension(fixedList("x", size, INT_ITEM), "arrow.fixed_shape_tensor", metadata);
    }

    static Field variableTensor(int rank, String metadata) {
        Field storage = field(
                "x",
                ArrowType.Struct.INSTANCE,
                field("data", ArrowType.List.INSTANCE, INT_ITEM),
                fixedList("shape", rank, INT_ITEM));
        return extension(storage, "arrow.variable_shape_tensor", metadata);
    }

    /** A batch of the one column "x". */
    static TensorBatch batch(ColumnType type, Object... values) {
        TensorBatchBuilder builder = TensorBatch.builder(TensorSchema.of().with("x", type));
        for (Object value : values) {
            builder.addRow(new Object[] {value});
        }
        return builder.build();
    }

    static List<Object> values(Column column) {
        return IntStream.range(0, column.rowCount()).mapToObj(column::get).toList();
    }

    /** What Arrow's getters give, with strings for its texts and buffers for its arrays. */
    static List<Object> values(FieldVector vector) {
        return IntStream.range(0, vector.getValueCount())
                .mapToObj(row -> plain(vector.getObject(row)))
                .toList();
    }

    private static Object plain(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(ArrowFixture::plain).toList();
        } else if (value instanceof Map<?, ?> map) {
            Map<Object, Object> fields = new HashMap<>();
            map.forEach((name, field) -> fields.put(name, plain(field)));
            fields.values().removeIf(field -> field == null);
            return fields;
        } else if (value instanceof byte[] bytes) {
            return ByteBuffer.wrap(bytes);
        }
        return value instanceof org.apache.arrow.vector.util.Text ? value.toString() : value;
    }
}
