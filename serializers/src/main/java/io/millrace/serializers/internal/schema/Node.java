package io.millrace.serializers.internal.schema;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.StructType;
import java.util.List;
import org.apache.parquet.format.Type;

/** A column of a file, or a part of one, with Parquet's list and map wrappers already folded away. */
public sealed interface Node {
    ColumnType type();

    /** The lowest definition level at which this node is not null. */
    int definedAt();

    /** The leaves below, in the file's order. */
    List<Leaf> leaves();

    /**
     * Single values: the only kind of node that has pages.
     *
     * @param path its name in messages
     * @param index its place among the chunks of a row group
     * @param physical how it is stored
     * @param storedWidth the bytes of a stored value once decoded, or {@code Layouts.VARIABLE}
     * @param type what it is read as
     * @param sorted whether Parquet orders its values as that type does, and so its statistics can bound them
     * @param definedAt its highest definition level
     * @param elementLevels for each list around it, outermost first, the definition level from which that list has
     *     an element
     */
    record Leaf(
            String path,
            int index,
            Type physical,
            int storedWidth,
            ColumnType type,
            boolean sorted,
            int definedAt,
            List<Integer> elementLevels)
            implements Node {
        public int maxRepetition() {
            return elementLevels.size();
        }

        @Override
        public List<Leaf> leaves() {
            return List.of(this);
        }
    }

    /** A list, or a map as a list of pairs. */
    record Repeated(ColumnType type, int definedAt, Node element) implements Node {
        @Override
        public List<Leaf> leaves() {
            return element.leaves();
        }
    }

    /** A struct, with a node for each field of its type, and the ids that the file gives them. */
    record Group(StructType type, int definedAt, List<Node> fields, List<Integer> fieldIds) implements Node {
        @Override
        public List<Leaf> leaves() {
            return fields.stream().flatMap(field -> field.leaves().stream()).toList();
        }
    }
}
