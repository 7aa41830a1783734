package io.millrace.tensors.internal.convert;

import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.layout.BadRowException;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.ListData;
import io.millrace.tensors.internal.layout.StructData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Converts what lists and structs hold. */
final class NestedConversions {
    private NestedConversions() {}

    static @Nullable Conversion ofElements(@Nullable Conversion elements) {
        if (elements == null || elements == Conversion.NONE) {
            return elements;
        }
        return column -> {
            ListData lists = (ListData) column;
            int[] offsets = new int[lists.length() + 1];
            Arrays.setAll(offsets, row -> lists.start(row) - lists.start(0));
            try {
                return new ListData(offsets, elements.apply(lists.elements()), lists.ownValidity(), 0, lists.length());
            } catch (BadRowException e) {
                int row = 0;
                while (offsets[row + 1] <= e.row()) {
                    row++;
                }
                throw e.inRow(row);
            }
        };
    }

    /** Fields are matched by name, and one that is lacking is null. */
    static @Nullable Conversion ofFields(StructType from, StructType to, Set<Allowance> allowed) {
        TensorSchema source = new TensorSchema(from.fields());
        if (!allowed.contains(Allowance.FEWER_FIELDS)
                && !source.names().stream().allMatch(new TensorSchema(to.fields())::contains)) {
            return null;
        }
        List<Function<StructData, ColumnData>> fields = new ArrayList<>();
        for (TensorField field : to.fields()) {
            if (!source.contains(field.name())) {
                fields.add(struct -> Constants.nulls(field.type(), struct.length()));
                continue;
            }
            int index = source.indexOf(field.name());
            Conversion conversion = Conversion.between(source.type(field.name()), field.type(), allowed);
            if (conversion == null) {
                return null;
            }
            fields.add(struct -> conversion.apply(struct.children().get(index)));
        }
        return column -> new StructData(
                fields.stream().map(field -> field.apply((StructData) column)).toList(),
                column.ownValidity(),
                0,
                column.length());
    }
}
