package io.millrace.tensors.internal.shapes;

import static io.millrace.tensors.ScalarType.INT32;
import static io.millrace.tensors.ScalarType.STRING;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.tensors.Column;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.Samples;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.layout.BadRowException;
import io.millrace.tensors.internal.layout.Batches;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.layout.ListData;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReshaperTest {
    private static final ColumnType LIST = new ListType(INT32);

    @Test
    void listsWithoutNullRowsBecomeTensorsWithoutACopy() {
        ListData lists = lists(LIST, List.of(9), List.of(1, 2, 3, 4)).slice(1, 1);
        TensorType type = TensorType.of(INT32, 2, 2);

        assertThat(Samples.values(reshape(lists, type))).containsExactly(List.of(List.of(1, 2), List.of(3, 4)));
        assertThat(((FixedData) Layouts.elements(Reshaper.apply(lists, type))).values())
                .isSameAs(((FixedData) lists.child()).values());
    }

    @Test
    void aNullRowTakesItsPlaceAsBlanks() {
        Column numbers = reshape(lists(LIST, List.of(1, 2), null, asList(3, null)), TensorType.of(INT32, 2));
        Column words = reshape(lists(new ListType(STRING), null, List.of("a")), TensorType.of(STRING, 1));

        assertThat(Samples.values(numbers)).containsExactly(List.of(1, 2), null, asList(3, null));
        assertThat(Samples.values(numbers.values())).containsExactly(1, 2, 0, 0, 3, null);
        assertThat(Samples.values(words)).containsExactly(null, List.of("a"));
    }

    @Test
    void anOpenDimensionIsSettledForEachRow() {
        Column boxes = reshape(lists(LIST, new int[10], new int[0], new int[15], null), TensorType.of(INT32, -1, 5));

        assertThat(boxes.offsets()).containsExactly(0, 10, 10, 25, 25);
        assertThat(boxes.slice(1, 1).tensor().shape()).containsExactly(1, 0, 5);
        assertThat(boxes.slice(2, 1).tensor().shape()).containsExactly(1, 3, 5);
        assertThat(boxes.isNull(3)).isTrue();
    }

    @Test
    void theInnermostListHoldsTheRemainingDimensions() {
        Column column =
                reshape(lists(new ListType(LIST), new int[3][4], new int[0][]), TensorType.of(INT32, -1, -1, 2));

        assertThat(column.slice(0, 1).tensor().shape()).containsExactly(1, 3, 2, 2);
        assertThat(column.slice(1, 1).tensor().shape()).containsExactly(1, 0, 0, 2);
    }

    @Test
    void theFirstRowThatDoesNotFitIsNamed() {
        ColumnType nested = new ListType(LIST);

        assertMismatch(LIST, new int[3], "has 3 values", 2, 2);
        assertMismatch(LIST, new int[7], "has 7 values", -1, 5);
        assertMismatch(nested, new int[3][2], "has 3 entries along dimension 0 where 2 are expected", 2, 2);
        assertMismatch(nested, new int[2][3], "has an inner list of 3 values", 2, 2);
        assertMismatch(
                nested, new int[][] {{1}, {2, 3}}, "has 2 entries along dimension 1 where 1 are expected", -1, -1);
        assertMismatch(nested, new int[][] {{1}, null}, "has a null in place of an inner list", 2, 1);
    }

    private static void assertMismatch(ColumnType stored, Object row, String problem, int... shape) {
        assertThatThrownBy(() -> Reshaper.apply(lists(stored, null, row, row), TensorType.of(INT32, shape)))
                .hasMessageStartingWith(problem)
                .isInstanceOfSatisfying(
                        BadRowException.class, e -> assertThat(e.row()).isEqualTo(1));
    }

    private static ListData lists(ColumnType type, Object... rows) {
        return (ListData) Batches.column(Samples.batch(type, rows), 0);
    }

    private static Column reshape(ListData lists, TensorType type) {
        ColumnData[] data = {Reshaper.apply(lists, type)};
        return Batches.of(TensorSchema.of().with("x", type), data, lists.length(), 0)
                .column("x");
    }
}
