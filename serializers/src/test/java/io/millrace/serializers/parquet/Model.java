package io.millrace.serializers.parquet;

import io.millrace.tensors.ColumnType;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.Type;

/** A Parquet field, the type that it should be read as, and a source of random values for it. */
record Model(Type stored, ColumnType type, Function<Random, Cell> cells) {
    /** What a reader should give, and how to write each occurrence of the field: none for a null or an empty list. */
    record Cell(Object expected, List<Consumer<RecordConsumer>> occurrences) {
        static Cell of(Object expected, Consumer<RecordConsumer> write) {
            return new Cell(expected, List.of(write));
        }
    }

    /** Writes one cell for each field of a group. */
    static void writeFields(RecordConsumer out, List<Model> fields, List<Cell> cells) {
        for (int i = 0; i < fields.size(); i++) {
            if (!cells.get(i).occurrences().isEmpty()) {
                String name = fields.get(i).stored().getName();
                out.startField(name, i);
                cells.get(i).occurrences().forEach(write -> write.accept(out));
                out.endField(name, i);
            }
        }
    }
}
