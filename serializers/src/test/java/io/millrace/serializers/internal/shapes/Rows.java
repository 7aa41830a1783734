package io.millrace.serializers.internal.shapes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.millrace.serializers.internal.decoding.ColumnDecoder;
import io.millrace.serializers.internal.decoding.Decoding;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.internal.layout.BadRowException;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.values.ColumnBuilder;
import io.millrace.tensors.internal.values.JavaValues;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Runs decodings on rows given as Java values. */
final class Rows {
    static final ListType INTS = new ListType(ScalarType.INT32);

    private Rows() {}

    /** A list that may hold nulls. */
    static List<Object> of(Object... values) {
        return Arrays.asList(values);
    }

    static List<Object> range(int from, int count) {
        return IntStream.range(from, from + count).<Object>mapToObj(i -> i).toList();
    }

    static ColumnData column(ColumnType type, Object... rows) {
        ColumnBuilder builder = new ColumnBuilder(type);
        Arrays.asList(rows).forEach(builder::add);
        return builder.build();
    }

    static ColumnDecoder open(Decoding decoding) {
        return decoding.open(new ReaderMemory(16 << 20, 1 << 20));
    }

    /** The decoded rows, once every slice of the column has given its share of the same. */
    static List<Object> decode(Decoding decoding, ColumnType stored, Object... rows) {
        ColumnData column = column(stored, rows);
        List<Object> all = decode(decoding, column);
        for (int from = 0; from <= rows.length; from++) {
            for (int to = from; to <= rows.length; to++) {
                assertThat(decode(decoding, column.slice(from, to - from))).isEqualTo(all.subList(from, to));
            }
        }
        return all;
    }

    /** The complaint, as "row: message", about the rows after the first, which is sliced away. */
    static String refusal(Decoding decoding, ColumnType stored, Object... rows) {
        ColumnData slice = column(stored, rows).slice(1, rows.length - 1);
        BadRowException e = catchThrowableOfType(BadRowException.class, () -> decode(decoding, slice));
        assertThat(e).isNotNull();
        return e.row() + ": " + e.getMessage();
    }

    private static List<Object> decode(Decoding decoding, ColumnData stored) {
        try (ColumnDecoder decoder = open(decoding)) {
            ColumnData decoded = decoder.decode(stored);
            return IntStream.range(0, decoded.length())
                    .mapToObj(row -> JavaValues.get(decoding.type(), decoded, row))
                    .toList();
        }
    }
}
