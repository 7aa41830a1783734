package io.millrace.serializers.internal.shapes;

import static io.millrace.serializers.internal.shapes.ArrowSchemas.find;
import static io.millrace.serializers.internal.shapes.ArrowSchemas.fixed;
import static io.millrace.serializers.internal.shapes.ArrowSchemas.list;
import static io.millrace.serializers.internal.shapes.ArrowSchemas.variable;
import static io.millrace.serializers.internal.shapes.Rows.INTS;
import static io.millrace.serializers.internal.shapes.Rows.decode;
import static io.millrace.serializers.internal.shapes.Rows.of;
import static io.millrace.serializers.internal.shapes.Rows.range;
import static io.millrace.serializers.internal.shapes.Rows.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.serializers.internal.decoding.Decoding;
import io.millrace.serializers.internal.shapes.ArrowSchemas.Spec;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VariableShapesTest {
    static final StructType STORED = StructType.of(new TensorField("data", INTS), new TensorField("shape", INTS));

    @Test
    void eachRowHasItsOwnShape() {
        Decoding decoding = find(variable(2, ""), STORED);
        assertThat(decoding.type()).hasToString("int32[?x?]");
        assertThat(decode(
                        decoding,
                        STORED,
                        of(range(0, 2), of(2, 1)),
                        null,
                        of(range(2, 2), of(1, 2)),
                        of(of(), of(0, 5))))
                .containsExactly(of(of(0), of(1)), null, List.of(of(2, 3)), of());
    }

    @Test
    void theUniformShapeIsInStoredOrder() {
        Decoding decoding = find(variable(3, "{\"uniform_shape\":[null,2,3],\"permutation\":[1,2,0]}"), STORED);
        assertThat(decoding.type()).hasToString("int32[2x3x?]");
        // np.arange(12).reshape(2, 2, 3).transpose(1, 2, 0), and the same of np.arange(6).reshape(1, 2, 3)
        assertThat(decode(decoding, STORED, of(range(0, 12), of(2, 2, 3)), null, of(range(0, 6), of(1, 2, 3))))
                .containsExactly(
                        of(of(of(0, 6), of(1, 7), of(2, 8)), of(of(3, 9), of(4, 10), of(5, 11))),
                        null,
                        of(of(of(0), of(1), of(2)), of(of(3), of(4), of(5))));
    }

    @Test
    void oneOpenDimensionIsAListAndNoneIsAFixedShape() {
        Decoding list = find(variable(1, "{}"), STORED);
        assertThat(list.type()).isEqualTo(INTS);
        assertThat(decode(list, STORED, of(of(4, 5), of(2)), null)).containsExactly(of(4, 5), null);
        Decoding fixed = find(variable(2, "{\"uniform_shape\":[1,2],\"permutation\":[1,0]}"), STORED);
        assertThat(fixed.type()).hasToString("int32[2x1]");
        assertThat(decode(fixed, STORED, null, of(of(4, 5), of(1, 2)))).containsExactly(null, of(of(4), of(5)));
        assertThat(refusal(fixed, STORED, null, of(of(4, 5), of(2, 1)))).startsWith("0: has the shape 2x1");
    }

    @Test
    void eachRowsShapeIsCheckedAgainstItsData() {
        Decoding decoding = find(variable(2, ""), STORED);
        Map.<Object, String>of(
                        of(range(0, 5), of(2, 3)), "has 5 values, which do not fit its shape [2, 3]",
                        of(of(), of(65536, 65536)), "has 0 values",
                        of(range(0, 6), of(-2, -3)), "null or negative",
                        of(of(), of(null, 3)), "null or negative",
                        of(range(0, 6), of(6)), "has 1 dimensions",
                        of(null, of(0, 0)), "data or shape is null",
                        of(of(), null), "data or shape is null")
                .forEach((row, message) -> assertThat(refusal(decoding, STORED, null, null, row))
                        .startsWith("1: ")
                        .contains(message));
    }

    @Test
    void invalidMetadataRefusesTheRows() {
        for (Spec spec : List.of(
                variable(2, "{\"uniform_shape\":[1]}"),
                variable(2, "{\"uniform_shape\":[65536,65536]}"),
                variable(2, "{\"permutation\":[0,2]}"),
                variable(2, "{\"other\":" + "[".repeat(100_000)),
                variable(Integer.MAX_VALUE, ""))) {
            assertThat(refusal(find(spec, STORED), STORED, null, of(of(1), of(1, 1))))
                    .startsWith("0: is an invalid arrow.variable_shape_tensor");
        }
    }
}
