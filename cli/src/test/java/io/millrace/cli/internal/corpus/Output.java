package io.millrace.cli.internal.corpus;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** What an export wrote: its rows, and for each column pyarrow's name for the type of its innermost values. */
record Output(List<JsonNode> rows, Map<String, String> elementTypes) {
    static Output read(Path stream) throws IOException {
        Output output = new Output(new ArrayList<>(), new HashMap<>());
        try (RootAllocator allocator = new RootAllocator();
                ArrowStreamReader reader = new ArrowStreamReader(Files.newInputStream(stream), allocator)) {
            VectorSchemaRoot batch = reader.getVectorSchemaRoot();
            batch.getSchema()
                    .getFields()
                    .forEach(field -> output.elementTypes.put(field.getName(), elementType(field)));
            while (reader.loadNextBatch()) {
                for (int row = 0; row < batch.getRowCount(); row++) {
                    output.rows.add(ArrowValues.row(batch.getFieldVectors(), row));
                }
            }
        }
        return output;
    }

    private static String elementType(Field field) {
        ArrowType type = field.getType();
        if (!field.getChildren().isEmpty()) {
            return elementType(field.getChildren().get(0));
        } else if (type instanceof ArrowType.Int integer) {
            return (integer.getIsSigned() ? "int" : "uint") + integer.getBitWidth();
        } else if (type instanceof ArrowType.FloatingPoint floating) {
            return switch (floating.getPrecision()) {
                case HALF -> "float16";
                case SINGLE -> "float32";
                case DOUBLE -> "float64";
            };
        } else if (type instanceof ArrowType.Date) {
            return "date32";
        }
        return type instanceof ArrowType.Utf8 ? "string" : type.toString().toLowerCase(Locale.ROOT);
    }
}
