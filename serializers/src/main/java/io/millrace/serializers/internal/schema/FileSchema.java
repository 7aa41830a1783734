package io.millrace.serializers.internal.schema;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The columns of one file. */
public final class FileSchema {
    private final Map<String, Node> columns = new LinkedHashMap<>();
    private final Map<String, Node> fields = new LinkedHashMap<>();
    private final List<Node.Leaf> leaves;

    FileSchema(Node.Group root) {
        leaves = root.leaves();
        for (int i = 0; i < root.fields().size(); i++) {
            columns.put(root.type().fields().get(i).name(), root.fields().get(i));
        }
        columns.forEach(this::addFields);
    }

    private void addFields(String name, Node node) {
        if (node instanceof Node.Group group) {
            for (int i = 0; i < group.fields().size(); i++) {
                String path = name + "." + group.type().fields().get(i).name();
                fields.putIfAbsent(path, group.fields().get(i));
                addFields(path, group.fields().get(i));
            }
        }
    }

    /** The top-level names. */
    public List<String> columnNames() {
        return List.copyOf(columns.keySet());
    }

    /** The names, like {@code a.b}, of the struct fields that no list encloses. */
    public List<String> fieldNames() {
        return List.copyOf(fields.keySet());
    }

    /** A column or else a struct field. A column may have a dot in its own name. */
    public @Nullable Node find(String name) {
        return columns.getOrDefault(name, fields.get(name));
    }

    public List<Node.Leaf> leaves() {
        return leaves;
    }
}
