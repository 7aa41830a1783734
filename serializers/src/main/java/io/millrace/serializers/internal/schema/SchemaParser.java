package io.millrace.serializers.internal.schema;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** Turns a footer's flattened schema into nodes, by the rules for nested types in Parquet's LogicalTypes.md. */
public final class SchemaParser {
    private static final int DEEPEST = 100;

    /** An element of the footer, with its children restored. */
    private record Raw(SchemaElement element, String path, List<Raw> children) {
        boolean is(FieldRepetitionType repetition) {
            return element.getRepetition_type() == repetition;
        }

        /** The repeated child that a list or a map must have as its only one. */
        @Nullable
        Raw repeatedChild() {
            return children.size() == 1 && children.get(0).is(FieldRepetitionType.REPEATED) ? children.get(0) : null;
        }
    }

    private int leafCount;

    private SchemaParser() {}

    public static FileSchema parse(List<SchemaElement> elements) {
        Iterator<SchemaElement> iterator = elements.iterator();
        Raw root = unflatten(iterator, "", 0);
        if (iterator.hasNext()) {
            throw BadDataException.damaged("its schema has elements that belong to no column");
        }
        Node.Group columns = new SchemaParser().group(root, 0, List.of());
        return new FileSchema(columns, columns.leaves());
    }

    private static Raw unflatten(Iterator<SchemaElement> elements, String parent, int depth) {
        if (!elements.hasNext()) {
            throw BadDataException.damaged("its schema ends early");
        } else if (depth > DEEPEST) {
            throw new BadDataException("its schema is nested more than " + DEEPEST + " levels deep.");
        }
        SchemaElement element = elements.next();
        String path = depth == 0 ? "" : depth == 1 ? element.getName() : parent + "." + element.getName();
        List<Raw> children = new ArrayList<>();
        for (int i = 0; i < element.getNum_children(); i++) {
            children.add(unflatten(elements, path, depth + 1));
        }
        return new Raw(element, path, children);
    }

    /** A field with its own repetition. A bare repeated field is a list that is never null, nor are its elements. */
    private Node field(Raw raw, int level, List<Integer> lists) {
        if (raw.is(FieldRepetitionType.REPEATED)) {
            return list(level, value(raw, level + 1, enter(lists, level)));
        }
        return value(raw, raw.is(FieldRepetitionType.OPTIONAL) ? level + 1 : level, lists);
    }

    /** A field whose repetition is already counted in the level. */
    private Node value(Raw raw, int level, List<Integer> lists) {
        SchemaElement element = raw.element();
        if (raw.children().isEmpty()) {
            if (!element.isSetType()) {
                throw new BadDataException(
                        "column '" + raw.path() + "' is a group without fields, which Parquet does not allow.");
            }
            return new Node.Leaf(
                    raw.path(),
                    leafCount++,
                    element.getType(),
                    LeafTypes.storedWidth(element),
                    LeafTypes.of(element),
                    LeafTypes.isSorted(element),
                    level,
                    lists);
        }
        Raw repeated = raw.repeatedChild();
        if (repeated != null && isMap(element) && repeated.children().size() == 2) {
            Node.Group pair = group(repeated, level + 1, enter(lists, level));
            return new Node.Repeated(
                    new MapType(
                            pair.fields().get(0).type(), pair.fields().get(1).type()),
                    level,
                    pair);
        } else if (repeated != null && (isList(element) || isMap(element))) {
            // A map without values is a list of its keys.
            return list(
                    level,
                    isOwnElement(repeated, element.getName())
                            ? value(repeated, level + 1, enter(lists, level))
                            : field(repeated.children().get(0), level + 1, enter(lists, level)));
        }
        return group(raw, level, lists);
    }

    /** Old writers made the repeated field the element, where today's wrap the element in it. */
    private static boolean isOwnElement(Raw repeated, String listName) {
        String name = repeated.element().getName();
        return repeated.children().size() != 1
                || repeated.repeatedChild() != null
                || name.equals("array")
                || name.equals(listName + "_tuple");
    }

    private Node.Group group(Raw raw, int level, List<Integer> lists) {
        List<Node> nodes = new ArrayList<>();
        List<TensorField> fields = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (Raw child : raw.children()) {
            if (!names.add(child.element().getName())) {
                throw new BadDataException("it has two columns named '" + child.path() + "'.");
            }
            Node node = field(child, level, lists);
            nodes.add(node);
            fields.add(new TensorField(child.element().getName(), node.type()));
        }
        List<Integer> ids = raw.children().stream()
                .map(child -> child.element().isSetField_id() ? child.element().getField_id() : StoredField.BY_NAME)
                .toList();
        return new Node.Group(new StructType(fields), level, nodes, ids);
    }

    private static Node list(int level, Node element) {
        return new Node.Repeated(new ListType(element.type()), level, element);
    }

    private static List<Integer> enter(List<Integer> lists, int level) {
        return Stream.concat(lists.stream(), Stream.of(level + 1)).toList();
    }

    private static boolean isList(SchemaElement element) {
        return element.getConverted_type() == ConvertedType.LIST
                || (element.isSetLogicalType() && element.getLogicalType().isSetLIST());
    }

    private static boolean isMap(SchemaElement element) {
        return element.getConverted_type() == ConvertedType.MAP
                || element.getConverted_type() == ConvertedType.MAP_KEY_VALUE
                || (element.isSetLogicalType() && element.getLogicalType().isSetMAP());
    }
}
