package io.millrace.serializers.internal.npy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millrace.serializers.fixtures.Samples;
import io.millrace.serializers.internal.decoding.ColumnDecoder;
import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.layout.BadRowException;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.shapes.Tensors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostileArraysTest {
    private static final int MUTATIONS = Integer.getInteger("millrace.mutations", 5000);
    private static final List<String> WORDS = List.of(
            "0",
            "9",
            "999999",
            "2147483647",
            "0, ",
            "1, ",
            "(",
            ")",
            ",",
            "'",
            "L",
            "}",
            "True ",
            "U0",
            "S0",
            "|O",
            "M8",
            "[Y]",
            "[as]",
            "[999999999W]",
            "c8",
            "\377\377\377\377",
            "\377\377\377\177",
            "\0\0\0\0",
            "PK\1\2",
            "PK\5\6",
            "PK\6\7",
            "\223NUMPY\2\0");

    @Test
    void aZipBombIsRefusedBeforeItIsAllocated() {
        byte[] bomb = Cells.zip(Cells.npy("|u1", "(16777216,)", new byte[16 << 20]), "arr.npy");
        assertThat(bomb.length).isLessThan(20_000);

        assertRefusedCheaply(new ListType(ScalarType.UINT8), bomb, "max-cell-size");
    }

    @Test
    void anArchiveThatUnderstatesItsSizeIsNotInflated() {
        byte[] bomb = Cells.zip(Cells.npy("|u1", "(16,)", new byte[16 << 20]), "arr.npy");

        assertRefusedCheaply(new ListType(ScalarType.UINT8), bomb, "describes 16 bytes");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "<f4; (2147483648, 0); beyond 2^31 - 1",
                "<f4; (2147483647, 0); max-cell-size",
                "<f4; (65536, 65536); max-cell-size",
                "<f4; (99999999999999999999999, 1); beyond 2^31 - 1",
                "|S0; (1000000, 1000); max-cell-size",
                "<U0; (2147483647, 2147483647); max-cell-size",
                "<U99999999; (1, 1); max-cell-size"
            })
    void aVastShapeWithoutValuesIsRefused(String descr, String shape, String finding) {
        ColumnType element = descr.equals("<f4") ? ScalarType.FLOAT32 : ScalarType.STRING;

        assertRefusedCheaply(
                TensorType.of(element, TensorType.OPEN, TensorType.OPEN),
                Cells.npy(descr, shape, new byte[0]),
                finding);
    }

    @Test
    @Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aMutatedCellGivesValuesOrAClearErrorWhateverCameBefore() {
        List<byte[]> samples =
                Samples.table("/npy/arrays.tsv.gz").stream().map(Samples::bytes).toList();
        Random random = new Random(4);
        int decoded = 0;
        for (int i = 0; i < MUTATIONS; i++) {
            // The last few samples are the unusual archives.
            byte[] sound = samples.get(samples.size() - 1 - random.nextInt(i % 4 == 0 ? 6 : samples.size()));
            byte[] cell = damage(sound, random);
            ColumnType exact = Cells.typeOf(sound);
            ColumnType type = Tensors.type(
                    Tensors.elementOf(exact),
                    Tensors.shapeOf(exact).stream()
                            .map(length -> random.nextBoolean() ? length : TensorType.OPEN)
                            .toList());
            List<String> outcomes = new ArrayList<>();
            long allocated = Samples.allocatedBy(() -> {
                try (ColumnDecoder fresh = new ArrayDecoding(type).open(Cells.memory());
                        ColumnDecoder used = new ArrayDecoding(type).open(Cells.memory())) {
                    outcomes.add(outcome(type, fresh, cell));
                    outcomes.add(outcome(type, used, sound));
                    outcomes.add(outcome(type, used, cell));
                    outcomes.add(outcome(type, used, sound));
                }
                Throwable refusal = catchThrowable(() -> Cells.typeOf(cell));
                assertThat(refusal == null || refusal instanceof BadDataException)
                        .as("%s", refusal)
                        .isTrue();
            });
            assertThat(allocated).as("round %d", i).isLessThan(8 * Cells.CELL_LIMIT);
            assertThat(outcomes.subList(2, 4)).as("round %d", i).isEqualTo(outcomes.subList(0, 2));
            decoded += outcomes.get(0).equals("refused") ? 0 : 1;
        }
        assertThat(decoded).isBetween(MUTATIONS / 50, MUTATIONS - 1);
    }

    private static byte[] damage(byte[] sound, Random random) {
        if (random.nextInt(10) == 0) {
            byte[] noise = new byte[random.nextInt(200)];
            random.nextBytes(noise);
            System.arraycopy(sound, 0, noise, 0, Math.min(noise.length, random.nextInt(12)));
            return noise;
        }
        byte[] cell = Samples.mutate(sound, WORDS, random);
        // Damage under a sound checksum reaches further.
        return random.nextInt(10) == 0 ? Cells.zip(cell, "arr.npy") : cell;
    }

    private static String outcome(ColumnType type, ColumnDecoder decoder, byte[] cell) {
        try {
            BytesData column = Cells.column(cell);
            assertThat(decoder.decodedBytes(column, 0)).isBetween(0L, Cells.CELL_LIMIT);
            ColumnData decoded = decoder.decode(column);
            ColumnData values = Tensors.shapeOf(type).isEmpty() ? decoded : Layouts.elements(decoded);
            byte[] bytes = values instanceof BytesData strings ? strings.values() : ((FixedData) values).values();
            return values.length() + " " + values.nullCount() + " " + Arrays.hashCode(bytes);
        } catch (BadRowException e) {
            assertThat(e.getMessage()).matches("(cannot be decoded: (it|the)|has the shape).*");
            return "refused";
        }
    }

    private static void assertRefusedCheaply(ColumnType type, byte[] cell, String finding) {
        Runnable refusals = () -> assertThatThrownBy(() -> Cells.decode(type, cell))
                .isInstanceOf(BadRowException.class)
                .hasMessageContaining(finding);
        // The first time loads classes.
        refusals.run();
        assertThat(Samples.allocatedBy(refusals)).isLessThan(256 << 10);
        assertThatThrownBy(() -> Cells.typeOf(cell)).hasMessageContaining(finding);
    }
}
