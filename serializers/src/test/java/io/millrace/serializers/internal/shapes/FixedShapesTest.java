package io.millrace.serializers.internal.shapes;

import static io.millrace.serializers.internal.shapes.ArrowSchemas.INT;
import static io.millrace.serializers.internal.shapes.ArrowSchemas.TEXT;
import static io.millrace.serializers.internal.shapes.ArrowSchemas.encode;
import static io.millrace.serializers.internal.shapes.ArrowSchemas.find;
import static io.millrace.serializers.internal.shapes.ArrowSchemas.fixed;
import static io.millrace.serializers.internal.shapes.ArrowSchemas.list;
import static io.millrace.serializers.internal.shapes.ArrowSchemas.nested;
import static io.millrace.serializers.internal.shapes.ArrowSchemas.struct;
import static io.millrace.serializers.internal.shapes.ArrowSchemas.tensor;
import static io.millrace.serializers.internal.shapes.ArrowSchemas.variable;
import static io.millrace.serializers.internal.shapes.Rows.INTS;
import static io.millrace.serializers.internal.shapes.Rows.decode;
import static io.millrace.serializers.internal.shapes.Rows.of;
import static io.millrace.serializers.internal.shapes.Rows.range;
import static io.millrace.serializers.internal.shapes.Rows.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.serializers.internal.decoding.ColumnDecoder;
import io.millrace.serializers.internal.decoding.Decoding;
import io.millrace.serializers.internal.shapes.ArrowSchemas.Spec;
import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.layout.ListData;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Type;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FixedShapesTest {
    @Test
    void aFixedSizeListIsATensorAndANullRowShiftsNothing() {
        Decoding decoding = find(fixed(2, INT), INTS);
        assertThat(decoding.type()).hasToString("int32[2]");
        assertThat(decode(decoding, INTS, of(1, 2), null, of(3, null))).containsExactly(of(1, 2), null, of(3, null));
    }

    @Test
    void valuesAreNotCopiedWithoutAPermutationOrANull() {
        ListData stored = (ListData) Rows.column(INTS, range(0, 6), range(6, 6));
        Decoding decoding = find(tensor(6, INT, "{\"shape\":[2,3],\"permutation\":[0,1]}"), INTS);
        FixedData decoded = (FixedData) Layouts.elements(Rows.open(decoding).decode(stored.slice(1, 1)));
        assertThat(decoded.values()).isSameAs(((FixedData) stored.child()).values());
        assertThat(decoding).isEqualTo(find(tensor(6, INT, "{\"shape\":[2,3],\"dim_names\":[\"a\",\"b\"]}"), INTS));
    }

    @Test
    void nestedFixedSizeListsMakeOneTensor() {
        ListType stored = new ListType(INTS);
        assertThat(find(fixed(3, fixed(2, INT)), stored).type()).hasToString("int32[3x2]");
        Decoding stacked = find(fixed(1, tensor(6, INT, "{\"shape\":[2,3],\"permutation\":[1,0]}")), stored);
        assertThat(stacked.type()).hasToString("int32[1x3x2]");
        assertThat(decode(stacked, stored, null, List.of(range(0, 6))))
                .containsExactly(null, List.of(of(of(0, 3), of(1, 4), of(2, 5))));
    }

    @Test
    void fixedSizeListsOfStructsOrRaggedListsStayLists() {
        assertThat(find(fixed(2, list(INT)), new ListType(INTS))).isNull();
        ListType structs = new ListType(StructType.of(new TensorField("a", INTS)));
        assertThat(find(fixed(2, struct(list(INT).named("a"))), structs)).isNull();
        assertThat(find(fixed(2, struct(fixed(3, INT).named("a"))), structs).type())
                .hasToString("list<struct<a: int32[3]>>");
    }

    @Test
    void tensorsAreFoundInListsMapsAndStructs() throws Exception {
        StructType stored = StructType.of(
                new TensorField("id", ScalarType.INT32),
                new TensorField("l", new ListType(INTS)),
                new TensorField("m", new MapType(ScalarType.STRING, INTS)));
        Spec spec = struct(
                INT.named("id"),
                nested(Type.LargeList, fixed(2, INT)).named("l"),
                nested(Type.Map, struct(TEXT.named("k"), fixed(1, INT).named("v")))
                        .named("m"));
        Decoding decoding = find(spec, stored);
        assertThat(decoding.type()).hasToString("struct<id: int32, l: list<int32[2]>, m: map<string, int32[1]>>");
        assertThat(InstantiationUtil.clone(decoding)).isEqualTo(decoding);
        Object first = Map.of("id", 1, "l", of(of(1, 2), null), "m", List.of(Map.entry("x", List.of(7))));
        Object last = Map.of("id", 2, "l", List.of(of(3, 4)), "m", List.of(Map.entry("y", List.of(8))));
        assertThat(decode(decoding, stored, first, null, last)).containsExactly(first, null, last);
    }

    @Test
    void aStructsFieldIsFoundByItsPath() {
        StoredShapes shapes = StoredShapes.parse(encode(
                struct(fixed(2, INT).named("b")).named("a"), fixed(3, INT).named("a.b")));
        assertThat(shapes.find(List.of("a", "b"), INTS).type()).hasToString("int32[2]");
        assertThat(shapes.find(List.of("a.b"), INTS).type()).hasToString("int32[3]");
        assertThat(shapes.find(List.of("a", "c"), INTS)).isNull();
        assertThat(shapes.find(List.of("z", "b"), INTS)).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"permutation", "permutations"})
    void aPermutationThatIsNotItsOwnInverseGivesWhatNumPyGives(String key) {
        Decoding decoding = find(tensor(12, INT, "{\"shape\":[2,2,3],\"" + key + "\":[2,0,1]}"), INTS);
        assertThat(decoding.type()).hasToString("int32[3x2x2]");
        // np.arange(12).reshape(2, 2, 3).transpose(2, 0, 1)
        Object expected = of(of(of(0, 3), of(6, 9)), of(of(1, 4), of(7, 10)), of(of(2, 5), of(8, 11)));
        assertThat(decode(decoding, INTS, range(0, 12), null, range(0, 12))).containsExactly(expected, null, expected);
    }

    @Test
    void stringsAndNullValuesArePermutedToo() {
        String json = "{\"shape\":[2,2],\"permutation\":[1,0]}";
        ListType texts = new ListType(ScalarType.STRING);
        assertThat(decode(find(tensor(4, TEXT, json), texts), texts, null, of("a", "bb", "", null)))
                .containsExactly(null, of(of("a", ""), of("bb", null)));
        assertThat(decode(find(tensor(4, INT, json), INTS), INTS, range(0, 4), of(1, null, 3, 4)))
                .containsExactly(of(of(0, 2), of(1, 3)), of(of(1, 3), of(null, 4)));
    }

    @Test
    void aRowThatDoesNotFitIsNamedAsTheTopLevelRow() {
        ListType stored = new ListType(new ListType(INTS));
        Object good = of(of(of(1, 2), of(3, 4)), List.of());
        assertThat(refusal(
                        find(list(list(fixed(2, INT))), stored),
                        stored,
                        good,
                        good,
                        null,
                        of(null, List.of(range(0, 3)))))
                .startsWith("2: ")
                .endsWith("has 3 values, which does not fit the declared shape 2 of the file's Arrow schema");
    }

    @Test
    void theRoomOfNullTensorsIsCheckedBeforeItIsAllocated() {
        assertThat(refusal(find(fixed(1 << 30, INT), INTS), INTS, null, null)).contains("0: ", "max-cell-size");
        assertThat(refusal(find(fixed(1 << 18, INT), INTS), INTS, new Object[100]))
                .contains("reader-memory");
        ListType stored = new ListType(INTS);
        ColumnDecoder decoder = Rows.open(find(list(fixed(1000, INT)), stored));
        assertThat(decoder.expands()).isTrue();
        assertThat(decoder.decodedBytes(Rows.column(stored, null, of(null, null, null)), 1))
                .isEqualTo(12_000);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "[2,3]",
                "{\"shape\":[2,3]",
                "{\"shape\":[2,3]} {}",
                "{\"shape\":[2,4]}",
                "{\"shape\":[-2,-3]}",
                "{\"shape\":[null,6]}",
                "{\"shape\":[2.5,3]}",
                "{\"shape\":[4294967298,3]}",
                "{\"shape\":[2,3],\"shape\":[3,2]}",
                "{\"shape\":[2,3],\"permutation\":[1,1]}",
                "{\"shape\":[2,3],\"permutation\":[2,0,1]}",
                "{\"shape\":[2,3],\"permutation\":\"10\"}"
            })
    void invalidMetadataRefusesTheRows(String json) {
        assertThat(refusal(find(tensor(6, INT, json), INTS), INTS, null, null, range(0, 6)))
                .startsWith("1: is an invalid arrow.fixed_shape_tensor");
    }

    @Test
    void aStaleSchemaIsIgnored() {
        Spec spec = tensor(6, INT, "{\"shape\":[2,3]}");
        assertThat(find(spec, ScalarType.INT32)).isNull();
        assertThat(find(spec, new ListType(INTS))).isNull();
        assertThat(find(spec, new ListType(ScalarType.FLOAT32))).isNull();
        assertThat(find(fixed(2, fixed(3, INT)), INTS)).isNull();
        assertThat(find(variable(2, ""), INTS)).isNull();
    }

    @Test
    void huggingFaceAndRayStateShapesToo() {
        String array2d = "datasets.features.features.Array2DExtensionType";
        ListType stored = new ListType(INTS);
        assertThat(find(list(list(INT)).as(array2d, "[[3, 2], \"int32\"]"), stored)
                        .type())
                .hasToString("int32[3x2]");
        Decoding open = find(list(list(INT)).as(array2d, "[[null, 2], \"int32\"]"), stored);
        assertThat(open.type()).hasToString("int32[?x2]");
        assertThat(decode(open, stored, of(of(1, 2), of(3, 4)), null, of()))
                .containsExactly(of(of(1, 2), of(3, 4)), null, of());
        assertThat(find(list(INT).as("ray.data.arrow_tensor_v2", "[2, 3]"), INTS)
                        .type())
                .hasToString("int32[2x3]");
        assertThat(find(list(INT).as("ray.data.arrow_tensor", "a pickle"), INTS))
                .isNull();
    }
}
