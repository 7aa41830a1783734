package io.millrace.tensors.internal.filter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.Filter;
import io.millrace.tensors.FilterColumn;
import io.millrace.tensors.FixedBinaryType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TimeResolution;
import io.millrace.tensors.TimestampType;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HashSplitTest {
    private static final FilterColumn X = Filter.column("x");

    @Test
    void eachValueFallsBetweenTheSameTwoFloatsAsInPython() throws IOException {
        List<String> lines;
        try (InputStream in = HashSplitTest.class.getResourceAsStream("python-hashes.tsv")) {
            lines = new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .toList();
        }
        assertThat(lines).isNotEmpty();
        for (String line : lines) {
            String[] fields = line.split("\t", -1);
            ColumnType type = type(fields[0]);
            TensorBatch batch = Rows.of(type, value(type, fields[1]));
            double low = Double.parseDouble(fields[2]);

            assertThat(Rows.kept(batch, X.hashSplit(low, Math.nextUp(low))))
                    .as(line)
                    .containsExactly(0);
            assertThat(Rows.kept(batch, X.hashSplit(0, low).or(X.hashSplit(Math.nextUp(low), 1))))
                    .as(line)
                    .isEmpty();
        }
    }

    /** The expected rows are from Python, by the formula of {@code in_pseudorandom_split}. */
    @Test
    void subsetsAreThoseOfPetastorm() {
        TensorBatch batch =
                Rows.of(ScalarType.INT64, IntStream.range(0, 20).boxed().toArray());
        List<Double> fractions = List.of(0.5, 0.2, 0.3);

        assertThat(Rows.kept(batch, X.hashSplit(fractions, 0))).containsExactly(0, 1, 3, 5, 6, 10, 12, 13, 19);
        assertThat(Rows.kept(batch, X.hashSplit(fractions, 1))).containsExactly(14, 15, 16);
        assertThat(Rows.kept(batch, X.hashSplit(fractions, 2))).containsExactly(2, 4, 7, 8, 9, 11, 17, 18);
    }

    @Test
    void splitsThatMeetHoldEveryRowOnceNullsIncluded() {
        TensorBatch batch = Rows.of(
                ScalarType.STRING,
                IntStream.range(0, 3000)
                        .mapToObj(i -> i % 7 == 0 ? null : "u" + i)
                        .toArray());

        IntStream all = IntStream.range(0, 3)
                .flatMap(i -> Arrays.stream(Rows.kept(batch, X.hashSplit(List.of(0.7, 0.2, 0.1), i))));

        assertThat(all.sorted().toArray()).isEqualTo(IntStream.range(0, 3000).toArray());
        assertThat(Rows.kept(batch, "NOT HASH_SPLIT(x, 0, 0.7)")).isEqualTo(Rows.kept(batch, "HASH_SPLIT(x, 0.7, 1)"));
    }

    @Test
    void typesWithNoOneTextInPythonAreRefused() {
        for (ColumnType type : List.of(new TimestampType(TimeResolution.MICROS, null), new ListType(ScalarType.INT8))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Rows.kept(Rows.of(type), X.hashSplit(0, 1)))
                    .withMessageContaining("the column 'x' is " + type);
        }
    }

    private static ColumnType type(String name) {
        return Stream.<ColumnType>concat(
                        Arrays.stream(ScalarType.values()),
                        Stream.of(new DecimalType(9, 2), new DecimalType(40, 10), new FixedBinaryType(2)))
                .filter(type -> type.toString().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static Object value(ColumnType type, String text) {
        if (text.equals("null")) {
            return null;
        }
        return switch (type.toString()) {
            case "string" -> text;
            case "bool" -> Boolean.valueOf(text);
            case "date" -> LocalDate.parse(text);
            case "binary", "binary(2)" -> HexFormat.of().parseHex(text);
            case "float16", "float32", "float64" -> Double.valueOf(text);
            default -> new BigDecimal(text);
        };
    }
}
