package io.millrace.arrow;

import static io.millrace.tensors.ScalarType.BINARY;
import static io.millrace.tensors.ScalarType.BOOL;
import static io.millrace.tensors.ScalarType.DATE;
import static io.millrace.tensors.ScalarType.FLOAT16;
import static io.millrace.tensors.ScalarType.FLOAT32;
import static io.millrace.tensors.ScalarType.FLOAT64;
import static io.millrace.tensors.ScalarType.INT16;
import static io.millrace.tensors.ScalarType.INT32;
import static io.millrace.tensors.ScalarType.INT64;
import static io.millrace.tensors.ScalarType.INT8;
import static io.millrace.tensors.ScalarType.NULL;
import static io.millrace.tensors.ScalarType.STRING;
import static io.millrace.tensors.ScalarType.UINT16;
import static io.millrace.tensors.ScalarType.UINT32;
import static io.millrace.tensors.ScalarType.UINT64;
import static io.millrace.tensors.ScalarType.UINT8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.FixedBinaryType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.TimeResolution;
import io.millrace.tensors.TimeType;
import io.millrace.tensors.TimestampType;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.ExtensionTypeRegistry;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SchemaTest extends ArrowFixture {
    static Stream<Arguments> bothWays() {
        Field key = new Field("key", FieldType.notNullable(ArrowType.Utf8.INSTANCE), List.of());
        Field entries = new Field(
                "entries", FieldType.notNullable(ArrowType.Struct.INSTANCE), List.of(key, field("value", INT)));
        return Stream.of(
                scalar(NULL, ArrowType.Null.INSTANCE),
                scalar(BOOL, ArrowType.Bool.INSTANCE),
                scalar(INT8, new ArrowType.Int(8, true)),
                scalar(INT16, new ArrowType.Int(16, true)),
                scalar(INT32, INT),
                scalar(INT64, new ArrowType.Int(64, true)),
                scalar(UINT8, new ArrowType.Int(8, false)),
                scalar(UINT16, new ArrowType.Int(16, false)),
                scalar(UINT32, new ArrowType.Int(32, false)),
                scalar(UINT64, new ArrowType.Int(64, false)),
                scalar(FLOAT16, new ArrowType.FloatingPoint(FloatingPointPrecision.HALF)),
                scalar(FLOAT32, new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE)),
                scalar(FLOAT64, new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE)),
                scalar(STRING, ArrowType.Utf8.INSTANCE),
                scalar(BINARY, ArrowType.Binary.INSTANCE),
                scalar(DATE, new ArrowType.Date(DateUnit.DAY)),
                scalar(new DecimalType(38, 2), new ArrowType.Decimal(38, 2, 128)),
                scalar(new DecimalType(39, -2), new ArrowType.Decimal(39, -2, 256)),
                scalar(new FixedBinaryType(3), new ArrowType.FixedSizeBinary(3)),
                scalar(new TimeType(TimeResolution.SECONDS), new ArrowType.Time(TimeUnit.SECOND, 32)),
                scalar(new TimeType(TimeResolution.MILLIS), new ArrowType.Time(TimeUnit.MILLISECOND, 32)),
                scalar(new TimeType(TimeResolution.MICROS), new ArrowType.Time(TimeUnit.MICROSECOND, 64)),
                scalar(
                        new TimestampType(TimeResolution.NANOS, null),
                        new ArrowType.Timestamp(TimeUnit.NANOSECOND, null)),
                scalar(
                        new TimestampType(TimeResolution.MICROS, "Asia/Tokyo"),
                        new ArrowType.Timestamp(TimeUnit.MICROSECOND, "Asia/Tokyo")),
                arguments(new ListType(INT32), field("x", ArrowType.List.INSTANCE, INT_ITEM)),
                arguments(
                        StructType.of(new TensorField("item", INT32)), field("x", ArrowType.Struct.INSTANCE, INT_ITEM)),
                arguments(new MapType(STRING, INT32), field("x", new ArrowType.Map(false), entries)),
                arguments(TensorType.of(INT32, 2, 3), fixedTensor(6, "{\"shape\":[2,3]}")),
                arguments(TensorType.of(INT32, -1, 5), variableTensor(2, "{\"uniform_shape\":[null,5]}")));
    }

    @ParameterizedTest
    @MethodSource("bothWays")
    void eachTypeHasItsArrowField(ColumnType type, Field field) {
        TensorSchema schema = TensorSchema.of().with("x", type);

        assertThat(ArrowBridge.toArrow(schema).getFields()).containsExactly(field);
        assertThat(ArrowBridge.fromArrow(new Schema(List.of(field)))).isEqualTo(schema);
    }

    static Stream<Arguments> inwardOnly() {
        return Stream.of(
                scalar(new TimestampType(TimeResolution.SECONDS, null), new ArrowType.Timestamp(TimeUnit.SECOND, "")),
                arguments(STRING, extension(field("x", ArrowType.Utf8.INSTANCE), "arrow.json", "")),
                arguments(TensorType.of(INT32, 2, 3), fixedList("x", 2, fixedList("item", 3, INT_ITEM))),
                arguments(
                        new ListType(new ListType(INT32)),
                        fixedList("x", 2, field("item", ArrowType.List.INSTANCE, INT_ITEM))),
                arguments(new ListType(TensorType.of(INT32, 3)), fixedList("x", 2, fixedTensor(3, "{\"shape\":[3]}"))),
                arguments(
                        TensorType.of(INT32, 2, 3),
                        fixedTensor(
                                6, "{ \"dim_names\": [\"H\", \"W\"], \"permutation\": [0, 1], \"shape\": [2, 3] }")),
                arguments(TensorType.of(INT32, -1, -1), variableTensor(2, "")),
                arguments(new ListType(INT32), variableTensor(1, "{}")));
    }

    @ParameterizedTest
    @MethodSource("inwardOnly")
    void otherArrowFieldsFindTheNearestType(ColumnType type, Field field) {
        assertThat(ArrowBridge.fromArrow(new Schema(List.of(field))).type("x")).isEqualTo(type);
    }

    static Stream<Arguments> refused() {
        Field duration = field("wait", new ArrowType.Duration(TimeUnit.SECOND));
        return Stream.of(
                arguments(
                        new Field("x", new FieldType(true, INT, new DictionaryEncoding(1, false, null)), List.of()),
                        "dictionary-encoded"),
                arguments(field("x", new ArrowType.Union(UnionMode.Dense, new int[] {0}), INT_ITEM), "Union"),
                arguments(field("x", new ArrowType.Interval(IntervalUnit.DAY_TIME)), "Interval"),
                arguments(field("x", new ArrowType.Date(DateUnit.MILLISECOND)), "Date(MILLISECOND)"),
                arguments(field("x", new ArrowType.Decimal(9, 2, 32)), "Decimal(9, 2, 32)"),
                arguments(field("x", ArrowType.RunEndEncoded.INSTANCE, INT_ITEM, INT_ITEM), "RunEndEncoded"),
                arguments(field("x", ArrowType.Struct.INSTANCE, duration), "field 'wait': Arrow's Duration"),
                arguments(
                        field("x", ArrowType.Struct.INSTANCE, INT_ITEM, INT_ITEM),
                        "field 'item': the name stands twice"),
                arguments(field("x", ArrowType.List.INSTANCE), "one child"),
                arguments(fixedTensor(6, "{\"shape\":[2,3],\"permutation\":[1,0]}"), "permutation [1,0]"),
                arguments(variableTensor(2, "{\"permutation\":[1,0]}"), "permutation [1,0]"),
                arguments(fixedTensor(6, "{\"shape\":[2,2]}"), "does not fit lists of 6"),
                arguments(fixedTensor(6, "{\"shape\":[-1,6]}"), "cannot hold -1"),
                arguments(fixedTensor(6, "{}"), "needs an array 'shape'"),
                arguments(fixedTensor(6, "{\"shape\":"), "not a JSON object"),
                arguments(variableTensor(2, "{\"uniform_shape\":[3]}"), "does not have 2 dimensions"),
                arguments(extension(field("x", INT), "arrow.fixed_shape_tensor", "{}"), "fixed-size list"),
                arguments(extension(field("x", INT), "arrow.variable_shape_tensor", ""), "stored as a struct"));
    }

    @ParameterizedTest
    @MethodSource("refused")
    void whatHasNoTypeIsRefusedWithItsColumnAndCause(Field field, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ArrowBridge.fromArrow(new Schema(List.of(field))))
                .withMessageStartingWith("Column 'x': ")
                .withMessageContaining(cause);
    }

    @Test
    void tensorsRegisterNothingWithArrow() {
        ArrowBridge.toArrow(batch(TensorType.of(INT32, 2)), allocator).close();
        ArrowBridge.toArrow(batch(TensorType.of(INT32, -1, 2)), allocator).close();

        assertThat(ExtensionTypeRegistry.lookup("arrow.fixed_shape_tensor")).isNull();
        assertThat(ExtensionTypeRegistry.lookup("arrow.variable_shape_tensor")).isNull();
    }

    private static Arguments scalar(ColumnType type, ArrowType arrow) {
        return arguments(type, field("x", arrow));
    }
}
