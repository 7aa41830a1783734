package io.millrace.tensors;

import static java.util.Objects.requireNonNull;

/** A list whose length may differ by row: a ragged tensor. */
public record ListType(ColumnType element) implements ColumnType {
    public ListType {
        requireNonNull(element, "element");
    }

    @Override
    public String toString() {
        return "list<" + element + ">";
    }
}
