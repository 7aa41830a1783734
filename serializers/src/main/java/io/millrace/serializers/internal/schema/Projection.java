package io.millrace.serializers.internal.schema;

import io.millrace.serializers.DatasetException;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.shapes.Shapes;
import io.millrace.tensors.internal.text.Spelling;
import java.util.ArrayList;
import java.util.List;

/** A job's schema, matched by name to the columns of one file: a node for each of its fields. */
public record Projection(TensorSchema schema, List<Node> nodes) {
    /** Refuses a file that lacks a column of the schema, or holds it as another type. */
    public static Projection of(TensorSchema schema, FileSchema file, String fileName) {
        List<Node> nodes = new ArrayList<>();
        for (TensorField field : schema.fields()) {
            Node node = file.find(field.name());
            if (node == null) {
                throw new DatasetException(fileName + " has no column '" + field.name() + "'. "
                        + Spelling.suggest(field.name(), file.columnNames()));
            } else if (!canRead(node.type(), field.type())) {
                throw new DatasetException(fileName + ": column '" + field.name() + "' is " + node.type()
                        + " here, but " + field.type() + " in the dataset's schema. Leave out the column or the file.");
            }
            nodes.add(node);
        }
        return new Projection(schema, nodes);
    }

    private static boolean canRead(ColumnType stored, ColumnType wanted) {
        try {
            return wanted.equals(wanted instanceof TensorType tensor ? Shapes.declare(stored, tensor.shape()) : stored);
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    /** The leaves to read, in the schema's order. */
    public List<Node.Leaf> leaves() {
        return nodes.stream().flatMap(node -> node.leaves().stream()).toList();
    }
}
