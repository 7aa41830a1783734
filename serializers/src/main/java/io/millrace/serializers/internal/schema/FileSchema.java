package io.millrace.serializers.internal.schema;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The columns of one file. */
public final class FileSchema {
    /** A column or a struct's field, with the names that lead to it. */
    public record Entry(List<String> path, Node node) {}

    private final Map<String, Entry> columns = new LinkedHashMap<>();
    private final Map<String, Entry> fields = new LinkedHashMap<>();
    private final Node.Group root;
    private final List<Node.Leaf> leaves;

    FileSchema(Node.Group root, List<Node.Leaf> leaves) {
        this.root = root;
        this.leaves = leaves;
        add(root, List.of());
    }

    private void add(Node.Group group, List<String> above) {
        for (int i = 0; i < group.fields().size(); i++) {
            List<String> path = new ArrayList<>(above);
            path.add(group.type().fields().get(i).name());
            Node node = group.fields().get(i);
            (above.isEmpty() ? columns : fields).putIfAbsent(String.join(".", path), new Entry(path, node));
            if (node instanceof Node.Group inner) {
                add(inner, path);
            }
        }
    }

    /** The same columns under a table's names, if it has others than its files. */
    public FileSchema renamed(List<StoredField> storedFields) {
        return storedFields.isEmpty() ? this : new FileSchema(Renaming.apply(root, storedFields), leaves);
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
    public @Nullable Entry find(String name) {
        return columns.getOrDefault(name, fields.get(name));
    }

    /** One for each chunk of a row group. */
    public List<Node.Leaf> leaves() {
        return leaves;
    }
}
