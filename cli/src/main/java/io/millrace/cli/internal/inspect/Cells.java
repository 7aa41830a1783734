package io.millrace.cli.internal.inspect;

import static java.util.Objects.requireNonNull;

import io.millrace.tensors.Column;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.shapes.Shapes;
import io.millrace.tensors.internal.text.Sizes;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Values as short text for a table. What is cut short ends in an ellipsis and says its size. */
final class Cells {
    private static final int MOST_ELEMENTS = 4;
    private static final int MOST_CHARACTERS = 40;
    private static final int MOST_BYTES = 8;

    private Cells() {}

    static List<String> of(TensorBatch batch, int row) {
        return IntStream.range(0, batch.schema().size())
                .mapToObj(column -> text(batch.column(column), row))
                .toList();
    }

    private static String text(Column column, int row) {
        ColumnType type = column.type();
        if (column.isNull(row)) {
            return "null";
        } else if (type instanceof StructType struct) {
            return struct.fields().stream()
                    .map(field -> field.name() + ": " + text(column.field(field.name()), row))
                    .collect(Collectors.joining(", ", "{", "}"));
        } else if (type instanceof TensorType) {
            return elements(type, column.slice(row, 1).values()) + " ("
                    + Shapes.format(IntStream.of(requireNonNull(column.getShape(row)))
                            .boxed()
                            .toList()) + ")";
        } else if (type instanceof ListType || type instanceof MapType) {
            return elements(type, column.slice(row, 1).values());
        }
        try {
            Object value = column.get(row);
            return value instanceof ByteBuffer bytes
                    ? hex(bytes)
                    : shorten(value instanceof BigDecimal decimal ? decimal.toPlainString() : String.valueOf(value));
        } catch (IllegalArgumentException notRepresentable) {
            // Text that is not UTF-8, or a time out of range: show what is stored.
            return type == ScalarType.STRING
                    ? hex(requireNonNull(column.getBytes(row)))
                    : Long.toString(column.getLong(row));
        }
    }

    private static String elements(ColumnType type, Column values) {
        boolean map = type instanceof MapType;
        boolean cut = values.rowCount() > MOST_ELEMENTS;
        StringJoiner shown = new StringJoiner(", ", map ? "{" : "[", map ? "}" : "]");
        for (int i = 0; i < (cut ? MOST_ELEMENTS - 1 : values.rowCount()); i++) {
            shown.add(map ? text(values.field("key"), i) + ": " + text(values.field("value"), i) : text(values, i));
        }
        if (cut) {
            shown.add("…");
        }
        return cut && !(type instanceof TensorType) ? shown + " (" + values.rowCount() + ")" : shown.toString();
    }

    private static String hex(ByteBuffer bytes) {
        byte[] start = new byte[Math.min(bytes.remaining(), MOST_BYTES)];
        bytes.duplicate().get(start);
        return "0x" + HexFormat.of().formatHex(start)
                + (bytes.remaining() > MOST_BYTES ? "… (" + Sizes.format(bytes.remaining()) + ")" : "");
    }

    private static String shorten(String text) {
        int length = text.codePointCount(0, text.length());
        return length <= MOST_CHARACTERS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MOST_CHARACTERS - 8)) + "… (" + length + ")";
    }
}
