package io.millrace.tensors;

import io.millrace.tensors.internal.text.Spelling;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The columns of a batch, in order. Names are unique and case-sensitive. */
public final class TensorSchema implements Serializable {
    private static final long serialVersionUID = 1L;

    private final List<TensorField> fields;
    private final Map<String, Integer> positions = new HashMap<>();

    public TensorSchema(List<TensorField> fields) {
        this.fields = List.copyOf(fields);
        for (TensorField field : this.fields) {
            if (positions.putIfAbsent(field.name(), positions.size()) != null) {
                throw new IllegalArgumentException("the name '" + field.name() + "' stands twice");
            }
        }
    }

    public static TensorSchema of(TensorField... fields) {
        return new TensorSchema(List.of(fields));
    }

    /** This schema with one more column at its end. */
    public TensorSchema with(String name, ColumnType type) {
        List<TensorField> more = new ArrayList<>(fields);
        more.add(new TensorField(name, type));
        return new TensorSchema(more);
    }

    public List<TensorField> fields() {
        return fields;
    }

    public List<String> names() {
        return fields.stream().map(TensorField::name).toList();
    }

    public int size() {
        return fields.size();
    }

    public boolean contains(String name) {
        return positions.containsKey(name);
    }

    /**
     * The position of a column.
     *
     * @throws IllegalArgumentException if there is none of that name
     */
    public int indexOf(String name) {
        Integer position = positions.get(name);
        if (position == null) {
            throw new IllegalArgumentException("There is no column '" + name + "'. " + Spelling.suggest(name, names()));
        }
        return position;
    }

    public ColumnType type(String name) {
        return fields.get(indexOf(name)).type();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof TensorSchema schema && fields.equals(schema.fields));
    }

    @Override
    public int hashCode() {
        // Enums hash by identity, which differs between the JVMs of a cluster.
        return names().hashCode();
    }

    @Override
    public String toString() {
        return fields.toString();
    }
}
