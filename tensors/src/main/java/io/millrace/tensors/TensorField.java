package io.millrace.tensors;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;

/** A column of a schema, or a field of a struct. */
public record TensorField(String name, ColumnType type) implements Serializable {
    public TensorField {
        requireNonNull(name, "name");
        requireNonNull(type, "type");
    }

    @Override
    public String toString() {
        return name + ": " + type;
    }
}
