package io.millrace.serializers.parquet;

import io.millrace.serializers.parquet.Model.Cell;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageTypeParser;

/** Columns whose values are a function of the row's number. */
final class PlainColumns {
    /** A model without randomness, and its cell for each row. */
    record Plain(Model model, IntFunction<Cell> cells) {}

    private PlainColumns() {}

    static Plain ids() {
        return plain("required int64 id;", row -> Cell.of((long) row, out -> out.addLong(row)));
    }

    static Plain strings(String name, IntFunction<String> texts) {
        return plain("required binary " + name + " (STRING);", row -> {
            String text = texts.apply(row);
            return Cell.of(text, out -> out.addBinary(Binary.fromString(text)));
        });
    }

    /** Lists that count up from the row's number. */
    static Plain lists(String name, IntFunction<Integer> lengths) {
        return plain("repeated int64 " + name + ";", row -> {
            List<Long> values = IntStream.range(0, lengths.apply(row))
                    .mapToObj(i -> (long) row + i)
                    .toList();
            return values.isEmpty()
                    ? new Cell(values, List.of())
                    : Cell.of(values, out -> values.forEach(out::addLong));
        });
    }

    static ModelFile write(int rows, ParquetProperties properties, int groupRows, Plain... columns) {
        return ModelFile.write(
                Arrays.stream(columns).map(Plain::model).toList(),
                IntStream.range(0, rows)
                        .mapToObj(row -> Arrays.stream(columns)
                                .map(column -> column.cells().apply(row))
                                .toList())
                        .toList(),
                properties,
                CompressionCodecName.SNAPPY,
                groupRows);
    }

    private static Plain plain(String declaration, IntFunction<Cell> cells) {
        return new Plain(
                new Model(
                        MessageTypeParser.parseMessageType("message rows { " + declaration + " }")
                                .getType(0),
                        null,
                        null),
                cells);
    }
}
