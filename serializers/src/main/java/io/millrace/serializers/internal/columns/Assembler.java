package io.millrace.serializers.internal.columns;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.schema.Node;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.ListData;
import io.millrace.tensors.internal.layout.StructData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Builds a column from the parts of its leaves. Each leaf carries the nesting above it, and siblings must agree. */
final class Assembler {
    private final LeafReader.Part[] parts;
    private int next;

    /** The parts are those of all selected leaves, in the order in which their columns will be asked for. */
    Assembler(LeafReader.Part[] parts) {
        this.parts = parts;
    }

    ColumnData column(Node node) {
        return assemble(node, 0);
    }

    private ColumnData assemble(Node node, int depth) {
        if (node instanceof Node.Leaf) {
            return parts[next++].values();
        }
        int first = next;
        Nesting nesting = parts[first].nesting();
        byte[] validity = nesting.validity()[node.definedAt()];
        int slots = nesting.slots()[depth];
        ColumnData column;
        if (node instanceof Node.Repeated list) {
            column = new ListData(nesting.offsets()[depth], assemble(list.element(), depth + 1), validity, 0, slots);
        } else {
            List<ColumnData> fields = new ArrayList<>();
            for (Node field : ((Node.Group) node).fields()) {
                fields.add(assemble(field, depth));
            }
            column = new StructData(fields, validity, 0, slots);
        }
        for (int i = first + 1; i < next; i++) {
            Nesting sibling = parts[i].nesting();
            if (!Arrays.equals(validity, sibling.validity()[node.definedAt()])
                    || (node instanceof Node.Repeated
                            && !Arrays.equals(nesting.offsets()[depth], sibling.offsets()[depth]))) {
                throw BadDataException.damaged("its fields disagree about their lists or nulls");
            }
        }
        return column;
    }
}
