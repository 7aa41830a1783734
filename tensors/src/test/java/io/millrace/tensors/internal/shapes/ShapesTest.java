package io.millrace.tensors.internal.shapes;

import static io.millrace.tensors.ScalarType.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShapesTest {
    private static final ColumnType LIST = new ListType(INT32);

    @Test
    void shapesAreReadAndWrittenWithOpenDimensions() {
        assertThat(Shapes.parse("400")).containsExactly(400);
        assertThat(Shapes.parse("? x 5X-1")).containsExactly(-1, 5, -1);
        assertThat(Shapes.format(List.of(-1, 5))).isEqualTo("?x5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "2x", "2,3", "-2", "1.5", "9999999999"})
    void otherTextIsRefusedWithExamples(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Shapes.parse(text))
                .withMessage("'" + text + "' is not a shape. Write one like 400, 2x3 or ?x5.");
    }

    @Test
    void aDeclaredShapeMakesATensorUnlessItIsOneOpenDimension() {
        assertThat(Shapes.declare(LIST, List.of(2, 3))).isEqualTo(TensorType.of(INT32, 2, 3));
        assertThat(Shapes.declare(new ListType(LIST), List.of(-1, -1, 3))).isEqualTo(TensorType.of(INT32, -1, -1, 3));
        assertThat(Shapes.declare(LIST, List.of(-1))).isEqualTo(LIST);
    }

    @Test
    void aShapeThatTheStoredTypeCannotTakeIsRefused() {
        assertRefused(INT32, "2", "only a list takes a shape");
        assertRefused(new ListType(LIST), "2", "more dimensions than 2");
        assertRefused(LIST, "?x?", "cannot tell the open dimensions");
        assertRefused(LIST, "?x0", "cannot tell the open dimensions");
        assertRefused(LIST, "65536x65536", "more than 2^31 - 1 values");
        assertRefused(new ListType(StructType.of()), "2", "a tensor holds single values");
    }

    private static void assertRefused(ColumnType stored, String shape, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Shapes.declare(stored, Shapes.parse(shape)))
                .withMessageContaining(cause);
    }
}
