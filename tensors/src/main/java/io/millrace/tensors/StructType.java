package io.millrace.tensors;

import java.util.List;
import java.util.stream.Collectors;

/** Named fields, each with a type of its own. */
public record StructType(List<TensorField> fields) implements ColumnType {
    public StructType {
        fields = new TensorSchema(fields).fields();
    }

    public static StructType of(TensorField... fields) {
        return new StructType(List.of(fields));
    }

    @Override
    public String toString() {
        return fields.stream().map(TensorField::toString).collect(Collectors.joining(", ", "struct<", ">"));
    }
}
