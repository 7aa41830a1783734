package io.millrace.serializers.internal.shapes;

import static io.millrace.serializers.internal.shapes.ArrowSchemas.INT;
import static io.millrace.serializers.internal.shapes.ArrowSchemas.TEXT;
import static io.millrace.serializers.internal.shapes.ArrowSchemas.encode;
import static io.millrace.serializers.internal.shapes.ArrowSchemas.fixed;
import static io.millrace.serializers.internal.shapes.ArrowSchemas.list;
import static io.millrace.serializers.internal.shapes.ArrowSchemas.nested;
import static io.millrace.serializers.internal.shapes.ArrowSchemas.struct;
import static io.millrace.serializers.internal.shapes.ArrowSchemas.tensor;
import static io.millrace.serializers.internal.shapes.ArrowSchemas.variable;
import static io.millrace.serializers.internal.shapes.Rows.INTS;
import static io.millrace.serializers.internal.shapes.Rows.of;
import static io.millrace.serializers.internal.shapes.Rows.range;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.flatbuffers.FlatBufferBuilder;
import io.millrace.serializers.internal.decoding.Decoding;
import io.millrace.serializers.internal.shapes.ArrowSchemas.Spec;
import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.internal.layout.BadRowException;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.values.JavaValues;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.arrow.flatbuf.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedArrowSchemasTest {
    private static final Spec GOOD = fixed(2, INT).named("good");

    private static boolean findsGood(String schema) {
        return StoredShapes.parse(schema).find(List.of("good"), INTS) != null;
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "not base64!", "AAAA", "/////w==", "/////wAAAAD///9/"})
    void whatIsNoSchemaStatesNoShape(String schema) {
        assertThat(findsGood(schema)).isFalse();
    }

    @Test
    void aMessageWithoutTheMarkerIsRead() {
        byte[] bytes = Base64.getDecoder().decode(encode(GOOD));
        assertThat(findsGood(Base64.getEncoder().encodeToString(Arrays.copyOfRange(bytes, 4, bytes.length))))
                .isTrue();
    }

    @Test
    void onlyColumnsWithAShapeAreKeptOfThousands() {
        Spec[] columns = new Spec[5000];
        Arrays.setAll(columns, i -> i == 4999 ? GOOD : list(INT).named("c" + i));
        assertThat(ArrowSchemaReader.shapedColumns(encode(columns))).containsOnlyKeys("good");
    }

    @Test
    void aDamagedColumnLeavesTheOthersTheirShapes() {
        FlatBufferBuilder builder = new FlatBufferBuilder();
        int deep = ArrowSchemas.write(builder, fixed(2, INT));
        for (int i = 0; i < 50_000; i++) {
            deep = ArrowSchemas.write(builder, list(INT), new int[] {deep});
        }
        String schema = ArrowSchemas.finish(
                builder,
                deep,
                ArrowSchemas.write(builder, fixed(-1, INT)),
                ArrowSchemas.write(builder, nested(Type.FixedSizeList)),
                ArrowSchemas.write(builder, GOOD));
        assertThat(ArrowSchemaReader.shapedColumns(schema)).containsOnlyKeys("good");
    }

    @Test
    void fieldsSharedByManyPathsAreNotFollowedForever() {
        FlatBufferBuilder builder = new FlatBufferBuilder();
        int shared = ArrowSchemas.write(builder, fixed(2, INT));
        for (int i = 0; i < 80; i++) {
            shared = ArrowSchemas.write(builder, struct(), new int[] {shared, shared});
        }
        String schema = ArrowSchemas.finish(builder, ArrowSchemas.write(builder, GOOD), shared);
        assertThat(ArrowSchemaReader.shapedColumns(schema)).containsOnlyKeys("good");
    }

    @Test
    void changedBytesGiveTheSameValuesOrARefusalOfARow() {
        byte[] sound = Base64.getDecoder()
                .decode(encode(struct(
                                tensor(6, INT, "{\"shape\":[2,3],\"permutation\":[1,0]}")
                                        .named("t"),
                                variable(2, "{\"uniform_shape\":[null,2],\"permutation\":[1,0]}")
                                        .named("v"),
                                nested(Type.Map, struct(TEXT.named("k"), fixed(1, fixed(2, INT))))
                                        .named("m"))
                        .named("c")));
        StructType stored = StructType.of(
                new TensorField("t", INTS),
                new TensorField("v", VariableShapesTest.STORED),
                new TensorField("m", new MapType(ScalarType.STRING, new ListType(INTS))));
        ColumnData column =
                Rows.column(stored, null, of(range(0, 6), of(range(0, 4), of(2, 2)), Map.of("x", List.of(of(1, 2)))));
        Random random = new Random(1);
        int decoded = 0;
        int refused = 0;
        for (int round = 0; round < 20_000; round++) {
            Decoding decoding = StoredShapes.parse(damage(sound, random)).find(List.of("c"), stored);
            try {
                if (decoding != null) {
                    Map<?, ?> row = (Map<?, ?>)
                            JavaValues.get(decoding.type(), Rows.open(decoding).decode(column), 1);
                    assertThat(row.get("t").toString().replaceAll("\\D", "")).isIn("031425", "012345");
                    decoded++;
                }
            } catch (BadRowException e) {
                assertThat(e.row()).isBetween(0, 1);
                refused++;
            }
        }
        assertThat(decoded).isGreaterThan(1000);
        assertThat(refused).isGreaterThan(100);
    }

    private static String damage(byte[] sound, Random random) {
        byte[] bytes = sound.clone();
        int[] extremes = {0, -1, -4, 4, Integer.MAX_VALUE, Integer.MIN_VALUE, bytes.length, -bytes.length / 2};
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            int at = random.nextInt(bytes.length - 4);
            switch (random.nextInt(3)) {
                case 0 -> bytes[at] = (byte) random.nextInt();
                case 1 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
                default -> Bytes.putInt(bytes, at & ~3, extremes[random.nextInt(extremes.length)]);
            }
        }
        int length = random.nextInt(10) == 0 ? random.nextInt(bytes.length) : bytes.length;
        return Base64.getEncoder().encodeToString(Arrays.copyOf(bytes, length));
    }
}
