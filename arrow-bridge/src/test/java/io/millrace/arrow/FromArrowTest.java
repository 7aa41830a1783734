package io.millrace.arrow;

import static io.millrace.tensors.ScalarType.BINARY;
import static io.millrace.tensors.ScalarType.INT32;
import static io.millrace.tensors.ScalarType.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.layout.Batches;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.FixedListData;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.ListViewVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.extension.OpaqueType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FromArrowTest extends ArrowFixture {
    private static final String LONG_TEXT = "too long to be inlined in a view";

    static Stream<ArrowType> stringsAndBinaries() {
        return Stream.of(
                ArrowType.Utf8.INSTANCE,
                ArrowType.LargeUtf8.INSTANCE,
                ArrowType.Utf8View.INSTANCE,
                ArrowType.Binary.INSTANCE,
                ArrowType.LargeBinary.INSTANCE,
                ArrowType.BinaryView.INSTANCE);
    }

    @ParameterizedTest
    @MethodSource("stringsAndBinaries")
    void everyKindOfStringAndBinaryIsReadAndItsNullsAreEmpty(ArrowType type) {
        TensorBatch batch = read(field("x", type), 4, vector -> {
            List<String> texts = List.of("ab", "hidden", LONG_TEXT, "");
            for (int row = 0; row < 4; row++) {
                ((VariableWidthFieldVector) vector).setSafe(row, texts.get(row).getBytes(UTF_8));
            }
            hide(vector, 1);
        });

        assertThat(batch.schema().type("x")).isEqualTo(type.toString().contains("Utf8") ? STRING : BINARY);
        assertThat(batch.column("x").isNull(1)).isTrue();
        BytesData data = (BytesData) Batches.column(batch, 0);
        assertThat(data.offsets()).containsExactly(0, 2, 2, 34, 34);
        assertThat(data.values()).asString(UTF_8).isEqualTo("ab" + LONG_TEXT);
    }

    @Test
    void aNullNumberOrBooleanBecomesZeros() {
        TensorBatch numbers = read(field("x", INT), 2, vector -> hide(ints(vector, -1, 7), 0));
        TensorBatch flags = read(field("x", ArrowType.Bool.INSTANCE), 2, vector -> {
            ((BitVector) vector).setSafe(0, 1);
            ((BitVector) vector).setSafe(1, 1);
            hide(vector, 0);
        });

        assertThat(((FixedData) Batches.column(numbers, 0)).values()).containsExactly(0, 0, 0, 0, 7, 0, 0, 0);
        assertThat(((FixedData) Batches.column(flags, 0)).values()).containsExactly(0, 1);
    }

    @Test
    void aWideDecimalOfFewDigitsIsNarrowed() {
        Field field = field("x", new ArrowType.Decimal(10, 2, 256));
        TensorBatch batch = read(field, 3, vector -> {
            ((Decimal256Vector) vector).setSafe(0, new BigDecimal("-1.25"));
            ((Decimal256Vector) vector).setSafe(2, new BigDecimal("99999999.99"));
        });

        assertThat(values(batch.column("x")))
                .containsExactly(new BigDecimal("-1.25"), null, new BigDecimal("99999999.99"));
        assertRefused(field, "more digits", vector -> {
            ((Decimal256Vector) vector).setSafe(0, 1L);
            vector.getDataBuffer().setLong(16, 1);
        });
    }

    @Test
    void aLargeListLosesTheElementsUnderItsNulls() {
        TensorBatch batch = read(field("x", ArrowType.LargeList.INSTANCE, INT_ITEM), 3, vector -> {
            LargeListVector lists = (LargeListVector) vector;
            ints(lists.getDataVector(), 1, 2, 3, 4, 5, 6);
            for (int row = 0; row < 3; row++) {
                lists.startNewValue(row);
                lists.endValue(row, 2);
            }
            hide(lists, 1);
        });

        assertThat(values(batch.column("x"))).containsExactly(List.of(1, 2), null, List.of(5, 6));
        assertThat(batch.column("x").offsets()).containsExactly(0, 2, 2, 4);
    }

    @Test
    void listViewsMayOverlapAndRunBackwards() {
        TensorBatch batch = read(field("x", ArrowType.ListView.INSTANCE, INT_ITEM), 2, vector -> {
            ListViewVector views = (ListViewVector) vector;
            ints(views.getDataVector(), 1, 2, 3).setValueCount(3);
            for (int row = 0; row < 2; row++) {
                views.setValidity(row, 1);
                views.setOffset(row, 1 - row);
                views.setSize(row, 2);
            }
        });

        assertThat(values(batch.column("x"))).containsExactly(List.of(2, 3), List.of(1, 2));
    }

    @Test
    void theFieldsOfANullStructBecomeNull() {
        TensorBatch batch = read(field("x", ArrowType.Struct.INSTANCE, INT_ITEM), 2, vector -> {
            ints(child(vector, 0), 1, 2);
            ((StructVector) vector).setIndexDefined(1);
        });

        assertThat(values(batch.column("x").field("item"))).containsExactly(null, 2);
    }

    @Test
    void nestedFixedListsAreOneTensorWhoseNullRowsHoldZerosAndNoNulls() {
        TensorBatch batch = read(fixedList("x", 2, fixedList("item", 2, INT_ITEM)), 2, vector -> {
            present(vector, 1);
            present(child(vector, 0), 0, 2, 3);
            hide(ints(child(child(vector, 0), 0), 9, 9, 9, 9, 1, 2, 3, 4), 1);
        });

        assertThat(values(batch.column("x"))).containsExactly(null, List.of(List.of(1, 2), List.of(3, 4)));
        assertThat(values(batch.column("x").values())).containsExactly(0, 0, 0, 0, 1, 2, 3, 4);
        assertThat(((FixedListData) Batches.column(batch, 0)).child().validity())
                .isNull();
    }

    @Test
    void aNullInnerListOfATensorIsRefused() {
        assertRefused(fixedList("x", 2, fixedList("item", 2, INT_ITEM)), "a null in place of an inner list", vector -> {
            present(vector, 0);
            present(child(vector, 0), 0);
        });
    }

    @Test
    void aFixedListOfStructsIsAList() {
        TensorBatch batch =
                read(fixedList("x", 2, field("item", ArrowType.Struct.INSTANCE, field("a", INT))), 2, vector -> {
                    present(vector, 1);
                    ((StructVector) child(vector, 0)).setIndexDefined(2);
                    ints(child(child(vector, 0), 0), 1, 2, 3, 4);
                });

        assertThat(values(batch.column("x"))).containsExactly(null, asList(Map.of("a", 3), null));
        assertThat(batch.column("x").offsets()).containsExactly(0, 0, 2);
    }

    @Test
    void aVariableTensorIsOpenFixedOrAListAsItsMetadataSays() {
        TensorBatch open = read(variableTensor(2, ""), 2, twoValuesOfShape(2, 1));
        TensorBatch fixed = read(variableTensor(2, "{\"uniform_shape\":[2,1]}"), 2, twoValuesOfShape(2, 1));
        TensorBatch list = read(variableTensor(1, ""), 2, twoValuesOfShape(2));

        assertThat(values(open.column("x"))).containsExactly(List.of(List.of(7), List.of(8)), null);
        assertThat(fixed).isEqualTo(batch(TensorType.of(INT32, 2, 1), List.of(7, 8), null));
        assertThat(list).isEqualTo(batch(new ListType(INT32), List.of(7, 8), null));
    }

    @Test
    void aVariableTensorThatBeliesItsShapeIsRefused() {
        assertRefused(variableTensor(2, ""), "shape [2, 2] but 2 values", twoValuesOfShape(2, 2));
        assertRefused(variableTensor(2, ""), "shape [-1, -2]", twoValuesOfShape(-1, -2));
        assertRefused(variableTensor(2, "{\"uniform_shape\":[null,2]}"), "does not fit ?x2", twoValuesOfShape(2, 1));
        assertRefused(
                variableTensor(2, ""),
                "its data or shape is",
                twoValuesOfShape(2, 1).andThen(vector -> hide(child(vector, 1), 0)));
    }

    @Test
    void aNullMapKeyIsRefused() {
        try (VectorSchemaRoot root = ArrowBridge.toArrow(batch(new MapType(INT32, INT32), Map.of(1, 2)), allocator)) {
            hide(child(child(root.getVector(0), 0), 0), 0);

            assertThatIllegalArgumentException()
                    .isThrownBy(() -> ArrowBridge.fromArrow(root))
                    .withMessageContaining("Column 'x': a map has a null key");
        }
    }

    @Test
    void offsetsThatLeaveTheirVectorAreRefused() {
        try (VectorSchemaRoot root = ArrowBridge.toArrow(batch(new ListType(INT32), List.of(1, 2)), allocator)) {
            root.getVector(0).getOffsetBuffer().setInt(4, 1_000_000_000);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> ArrowBridge.fromArrow(root))
                    .withMessageContaining("Column 'x': a vector has 2 values where 1000000000 are needed");

            root.getVector(0).getOffsetBuffer().setInt(4, -1);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> ArrowBridge.fromArrow(root))
                    .withMessageContaining("Column 'x': entry 0 has the offsets 0 to -1");
        }
    }

    @Test
    void aVectorThatOutgrewItsRootsSchemaIsRefused() {
        assertRefused(
                field("x", ArrowType.Struct.INSTANCE),
                "syncSchema",
                vector -> ((StructVector) vector).addOrGet("late", FieldType.nullable(INT), IntVector.class));
    }

    @Test
    void anExtensionVectorIsReadAsItsStorage() {
        TensorBatch batch = read(
                field("x", new OpaqueType(INT, "code", "vendor")),
                1,
                vector -> ints(((ExtensionTypeVector<?>) vector).getUnderlyingVector(), 5));

        assertThat(batch).isEqualTo(batch(INT32, 5));
    }

    /** The root is closed before the batch is looked at, which shows that the batch is a copy. */
    private TensorBatch read(Field field, int rows, Consumer<FieldVector> fill) {
        try (VectorSchemaRoot root = VectorSchemaRoot.create(new Schema(List.of(field)), allocator)) {
            root.allocateNew();
            fill.accept(root.getVector(0));
            root.setRowCount(rows);
            return ArrowBridge.fromArrow(root);
        }
    }

    private void assertRefused(Field field, String cause, Consumer<FieldVector> fill) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(field, 1, fill))
                .withMessageStartingWith("Column 'x': ")
                .withMessageContaining(cause);
    }

    private static Consumer<FieldVector> twoValuesOfShape(int... shape) {
        return vector -> {
            ((StructVector) vector).setIndexDefined(0);
            ListVector data = (ListVector) child(vector, 0);
            data.startNewValue(0);
            ints(data.getDataVector(), 7, 8);
            data.endValue(0, 2);
            present(child(vector, 1), 0);
            ints(child(child(vector, 1), 0), shape);
        };
    }

    private static FieldVector child(FieldVector vector, int index) {
        return vector.getChildrenFromFields().get(index);
    }

    private static FieldVector ints(FieldVector vector, int... values) {
        for (int i = 0; i < values.length; i++) {
            ((IntVector) vector).setSafe(i, values[i]);
        }
        return vector;
    }

    private static void present(FieldVector lists, int... rows) {
        Arrays.stream(rows).forEach(((FixedSizeListVector) lists)::setNotNull);
    }

    /** Makes a row null and leaves its value in place. */
    private static void hide(FieldVector vector, int row) {
        BitVectorHelper.unsetBit(vector.getValidityBuffer(), row);
    }
}
