package io.millrace.tensors;

import static java.util.Objects.requireNonNull;

import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedListData;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.layout.ListData;
import io.millrace.tensors.internal.layout.StructData;
import io.millrace.tensors.internal.shapes.DenseView;
import io.millrace.tensors.internal.values.JavaValues;
import io.millrace.tensors.internal.values.Scalars;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A read-only view of one column of a batch, or of the elements or a field within one.
 *
 * <p>A getter that does not suit the type, or a primitive getter that meets a null, throws an
 * {@link IllegalArgumentException} that names the column.
 */
public final class Column {
    private final String name;
    private final ColumnType type;
    private final ColumnData data;

    Column(String name, ColumnType type, ColumnData data) {
        this.name = name;
        this.type = type;
        this.data = data;
    }

    public String name() {
        return name;
    }

    public ColumnType type() {
        return type;
    }

    public int rowCount() {
        return data.length();
    }

    public boolean isNull(int row) {
        return data.isNull(Objects.checkIndex(row, rowCount()));
    }

    public int nullCount() {
        return data.nullCount();
    }

    /**
     * Any value as a Java object, or null. This is the slow way, for tests and display.
     *
     * <p>Integers come as the first of {@code Integer}, {@code Long} and {@code BigInteger} that holds their whole
     * type; float16 and float32 as {@code Float}; decimals as {@code BigDecimal}; binaries as a read-only
     * {@code ByteBuffer}; dates and times as {@code LocalDate} and {@code LocalTime}; timestamps as {@code Instant}
     * with a zone and {@code LocalDateTime} without. Lists and tensors are nested {@code List}s, a struct is a
     * {@code Map} by field name, and a map is a {@code List} of {@code Map.Entry}, since its keys may repeat.
     */
    public @Nullable Object get(int row) {
        Objects.checkIndex(row, rowCount());
        try {
            return JavaValues.get(type, data, row);
        } catch (IllegalArgumentException e) {
            throw failure(row, e);
        }
    }

    public boolean getBoolean(int row) {
        try {
            return Scalars.asBoolean(type, present(row), row);
        } catch (IllegalArgumentException e) {
            throw failure(row, e);
        }
    }

    /** As {@link #getLong}, for a value that fits an int. */
    public int getInt(int row) {
        long value = getLong(row);
        if (value != (int) value) {
            throw failure(row, new IllegalArgumentException(value + " does not fit an int"));
        }
        return (int) value;
    }

    /** Any integer, or the days or ticks of a date, time or timestamp. */
    public long getLong(int row) {
        try {
            return Scalars.asLong(type, present(row), row);
        } catch (IllegalArgumentException e) {
            throw failure(row, e);
        }
    }

    /** Any number, rounded to the nearest float. */
    public float getFloat(int row) {
        return (float) getDouble(row);
    }

    /** Any number, rounded to the nearest double. */
    public double getDouble(int row) {
        try {
            return Scalars.asDouble(type, present(row), row);
        } catch (IllegalArgumentException e) {
            throw failure(row, e);
        }
    }

    public @Nullable String getString(int row) {
        try {
            return isNull(row) ? null : Scalars.asString(type, data, row);
        } catch (IllegalArgumentException e) {
            throw failure(row, e);
        }
    }

    /** A read-only view of a binary or a string, or null. */
    public @Nullable ByteBuffer getBytes(int row) {
        try {
            return isNull(row) ? null : Scalars.asBytes(type, data, row);
        } catch (IllegalArgumentException e) {
            throw failure(row, e);
        }
    }

    /** One row's tensor or list, without a copy and without a dimension for the row. Nulls are refused. */
    public Tensor getTensor(int row) {
        return slice(row, 1).tensor().get(0);
    }

    /**
     * All rows as one dense tensor, without a copy. The first dimension is the row. Lists qualify where all have the
     * same length in this batch. Nulls are refused.
     */
    public Tensor tensor() {
        return dense(null);
    }

    /** As {@link #tensor()}, with {@code fill} in place of each null. The values are copied if there is one. */
    public Tensor tensor(Number fill) {
        return dense(requireNonNull(fill, "fill"));
    }

    /** The dimensions of one row's tensor, with open ones as that row has them, or null. */
    public int @Nullable [] getShape(int row) {
        if (!(type instanceof TensorType tensor)) {
            throw new IllegalArgumentException("Column '" + name + "' is " + type + ", not a tensor");
        }
        return isNull(row) ? null : Layouts.shape(tensor, data, row);
    }

    /** The elements of all rows of a list, tensor or map, end to end. A map's are structs of key and value. */
    public Column values() {
        ColumnType element = elementType();
        return new Column(name, element, Layouts.elements(data));
    }

    /** Where each row's elements begin in {@link #values()}, and one more entry for the end of the last. */
    public int[] offsets() {
        elementType();
        int[] offsets = new int[rowCount() + 1];
        if (data instanceof FixedListData fixed) {
            Arrays.setAll(offsets, row -> row * fixed.size());
        } else {
            ListData lists = Layouts.lists(data);
            Arrays.setAll(offsets, row -> lists.start(row) - lists.start(0));
        }
        return offsets;
    }

    /** One field of a struct. It is null wherever the struct is. */
    public Column field(String field) {
        if (!(type instanceof StructType struct)) {
            throw new IllegalArgumentException("Column '" + name + "' is " + type + ", not a struct");
        }
        int index = new TensorSchema(struct.fields()).indexOf(field);
        return new Column(
                name + "." + field,
                struct.fields().get(index).type(),
                ((StructData) data).children().get(index));
    }

    /** A view of {@code count} rows. */
    public Column slice(int from, int count) {
        Objects.checkFromIndexSize(from, count, rowCount());
        return new Column(name, type, data.slice(from, count));
    }

    private ColumnType elementType() {
        if (type instanceof TensorType tensor) {
            return tensor.element();
        } else if (Layouts.storage(type) instanceof ListType list) {
            return list.element();
        }
        throw new IllegalArgumentException("Column '" + name + "' is " + type + ", which has no elements");
    }

    private Tensor dense(@Nullable Number fill) {
        try {
            DenseView view = DenseView.of(type, data, fill);
            return new Tensor(name, view.element(), view.values(), view.shape());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("Column '" + name + "': " + e.getMessage(), e);
        }
    }

    private ColumnData present(int row) {
        if (isNull(row)) {
            throw new IllegalArgumentException("the value is null; ask isNull() first");
        }
        return data;
    }

    private IllegalArgumentException failure(int row, IllegalArgumentException cause) {
        return new IllegalArgumentException("Column '" + name + "', row " + row + ": " + cause.getMessage(), cause);
    }

    @Override
    public String toString() {
        return name + ": " + type + ", " + rowCount() + " rows";
    }
}
