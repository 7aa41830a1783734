package io.millrace.serializers.internal.shapes;

import static io.millrace.serializers.internal.shapes.Rows.INTS;
import static io.millrace.serializers.internal.shapes.Rows.decode;
import static io.millrace.serializers.internal.shapes.Rows.of;
import static io.millrace.serializers.internal.shapes.Rows.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.internal.decoding.ColumnDecoder;
import io.millrace.serializers.internal.decoding.Decoding;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.internal.layout.BadRowException;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.StructData;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SparkVectorsTest {
    private static final StructType VECTOR = StructType.of(
            new TensorField("type", ScalarType.INT8),
            new TensorField("size", ScalarType.INT32),
            new TensorField("indices", INTS),
            new TensorField("values", new ListType(ScalarType.FLOAT64)));

    private static Decoding decoding(ColumnType stored) {
        return StoredShapes.parse(null).find(List.of("c"), stored);
    }

    private static Object dense(Object... values) {
        return of(1, null, null, of(values));
    }

    private static Object sparse(Integer size, List<Object> indices, Object... values) {
        return of(0, size, indices, of(values));
    }

    @Test
    void denseSparseAndNullRowsBecomeLists() {
        assertThat(decoding(VECTOR).type()).hasToString("list<float64>");
        Object[] rows = {
            dense(1.5, -0.0),
            null,
            sparse(4, of(1, 3), 2.0, 3.0),
            sparse(1, of()),
            dense(),
            sparse(2, of(1, 0), 5.0, 6.0)
        };
        assertThat(decode(decoding(VECTOR), VECTOR, rows))
                .containsExactly(of(1.5, -0.0), null, of(0.0, 2.0, 0.0, 3.0), of(0.0), of(), of(6.0, 5.0));
    }

    @Test
    void denseRowsAreNotCopied() {
        StructData stored = (StructData) Rows.column(VECTOR, dense(1.0), null);
        assertThat(Rows.open(decoding(VECTOR)).decode(stored))
                .isSameAs(stored.children().get(3));
    }

    @Test
    void vectorsAreFoundInStructsAndLists() {
        StructType stored = StructType.of(new TensorField("all", new ListType(VECTOR)));
        assertThat(decoding(stored).type()).hasToString("struct<all: list<list<float64>>>");
        Object good = Map.of("all", of(dense(1.0), null, sparse(2, of(1), 2.0)));
        Object decoded = Map.of("all", of(of(1.0), null, of(0.0, 2.0)));
        assertThat(decode(decoding(stored), stored, good, null, good)).containsExactly(decoded, null, decoded);
        assertThat(refusal(decoding(stored), stored, good, good, Map.of("all", List.of(sparse(1, of(1), 1.0)))))
                .isEqualTo("1: has an element that is a Spark vector of size 1 with the index 1");
    }

    @Test
    void anotherStructIsNoVector() {
        assertThat(decoding(new StructType(VECTOR.fields().subList(0, 3)))).isNull();
    }

    @Test
    void aVectorThatContradictsItselfIsRefused() {
        Map.of(
                        sparse(3, of(-1), 1.0), "with the index -1",
                        sparse(0, of(0), 1.0), "with the index 0",
                        sparse(3, of(1, 0, 1), 1.0, 2.0, 3.0), "index 1 twice",
                        sparse(3, of(0, 1), 1.0), "2 indices for 1 values",
                        sparse(3, of(1, null), 1.0, 2.0), "null in place of indices",
                        sparse(-1, of()), "size is null or negative",
                        sparse(null, of()), "size is null or negative",
                        of(2, null, null, of()), "type is neither",
                        of(1, null, null, null), "null in place of values",
                        sparse(Integer.MAX_VALUE, of()), "max-cell-size")
                .forEach((row, message) -> assertThat(refusal(decoding(VECTOR), VECTOR, null, dense(1.0), row))
                        .startsWith("1: ")
                        .contains(message));
    }

    @Test
    void theReaderLearnsWhatARowWillTakeBeforeItIsAllocated() {
        ListType stored = new ListType(VECTOR);
        ColumnData column =
                Rows.column(stored, of(dense(1.0), null, sparse(1000, of())), of(dense(), sparse(1 << 20, of())));
        ColumnDecoder decoder = Rows.open(decoding(stored));
        assertThat(decoder.expands()).isTrue();
        assertThat(decoder.decodedBytes(column, 0)).isEqualTo(8008);
        assertThatThrownBy(() -> decoder.decodedBytes(column, 1))
                .isInstanceOfSatisfying(
                        BadRowException.class, e -> assertThat(e.row()).isEqualTo(1))
                .hasMessageContaining("max-cell-size");
    }
}
