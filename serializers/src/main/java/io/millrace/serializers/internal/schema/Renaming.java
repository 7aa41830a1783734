package io.millrace.serializers.internal.schema;

import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
import java.util.ArrayList;
import java.util.List;

/** Gives a file's columns the names that its table has for them, and leaves out those that the table has dropped. */
final class Renaming {
    private Renaming() {}

    static Node.Group apply(Node.Group group, List<StoredField> fields) {
        List<String> storedNames =
                group.type().fields().stream().map(TensorField::name).toList();
        boolean hasIds = group.fieldIds().stream().anyMatch(id -> id != StoredField.BY_NAME);
        List<TensorField> types = new ArrayList<>();
        List<Node> nodes = new ArrayList<>();
        for (StoredField field : fields) {
            int index = hasIds && field.fieldId() != StoredField.BY_NAME
                    ? group.fieldIds().indexOf(field.fieldId())
                    : storedNames.indexOf(field.storedName());
            if (index >= 0) {
                Node node = apply(group.fields().get(index), field.children());
                nodes.add(node);
                types.add(new TensorField(field.name(), node.type()));
            }
        }
        if (nodes.isEmpty() && !group.fields().isEmpty()) {
            // Only a field can tell where the struct is null. No table has a column without a name.
            nodes.add(group.fields().get(0));
            types.add(new TensorField("", nodes.get(0).type()));
        }
        return new Node.Group(new StructType(types), group.definedAt(), nodes, List.of());
    }

    private static Node apply(Node node, List<StoredField> fields) {
        if (fields.isEmpty() || node instanceof Node.Leaf) {
            return node;
        } else if (node instanceof Node.Group group) {
            return apply(group, fields);
        }
        Node.Repeated list = (Node.Repeated) node;
        if (!(list.type() instanceof MapType) || fields.size() != 2) {
            Node element = apply(list.element(), fields);
            return new Node.Repeated(new ListType(element.type()), list.definedAt(), element);
        }
        Node.Group pair = (Node.Group) list.element();
        Node key = apply(pair.fields().get(0), fields.get(0).children());
        Node value = apply(pair.fields().get(1), fields.get(1).children());
        return new Node.Repeated(
                new MapType(key.type(), value.type()),
                list.definedAt(),
                new Node.Group(pair.type(), pair.definedAt(), List.of(key, value), List.of()));
    }
}
