package io.millrace.tensors;

import static java.util.Objects.requireNonNull;

/** Pairs of a key and a value, in their stored order. */
public record MapType(ColumnType key, ColumnType value) implements ColumnType {
    public MapType {
        requireNonNull(key, "key");
        requireNonNull(value, "value");
    }

    @Override
    public String toString() {
        return "map<" + key + ", " + value + ">";
    }
}
