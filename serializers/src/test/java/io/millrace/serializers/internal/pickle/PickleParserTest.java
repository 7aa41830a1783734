package io.millrace.serializers.internal.pickle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.fixtures.Samples;
import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ReaderMemory;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PickleParserTest {
    private static final long MEMORY = 256 << 20;

    static Stream<List<String>> valuesOfEveryProtocol() {
        return Samples.table("/pickle/pickles.tsv.gz").stream()
                .filter(row -> row.get(0).equals("values"));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("valuesOfEveryProtocol")
    void valuesComeAsPythonWroteThem(List<String> sample) {
        List<Pickled> parts = items(PickleParser.parse(Samples.bytes(sample), new ReaderMemory(MEMORY)));

        assertThat(spell(parts.get(0)))
                .as(sample.get(1))
                .isEqualTo("[0, 1, -1, 255, 256, 65536, -2147483648, 2147483648, 9223372036854775807,"
                        + " -9223372036854775808, OPAQUE, OPAQUE, NONE, TRUE, FALSE, -1.5, Infinity,"
                        + " é€😀\n\\u0041\\, 00ff27225c0a09, [7, [1, 2, 3, 4]]]");
        Pickled loop = parts.get(1);
        assertThat(items(items(loop).get(0)).get(0)).isSameAs(loop);
        List<Pickled> twice = items(parts.get(2));
        assertThat(twice.subList(300, 600)).isEqualTo(twice.subList(0, 300));
        assertThat(spell(twice.get(599))).isEqualTo("[299]");
    }

    @Test
    void instructionsThatPicklersSeldomWriteAreParsed() {
        assertThat(spell(parse("(S\"\\101\\q\"\n2(N1Pid\nNQ\202a\203ab\204abcd\227\230t.")))
                .isEqualTo("[415c71, 415c71, OPAQUE, OPAQUE, OPAQUE, OPAQUE, OPAQUE, OPAQUE]");
        assertThat(spell(parse("(\215\1\0\0\0\0\0\0\0a\216\1\0\0\0\0\0\0\0aT\1\0\0\0al.")))
                .isEqualTo("[a, 61, 61]");
        Pickled.Call call = (Pickled.Call) parse("cm\nC\nK\5\205}\222.");
        assertThat(call.arguments()).containsExactly(new Pickled.Int(5));
    }

    @Test
    void aCallToTheSystemIsOnlyDescribed(@TempDir Path folder) {
        String command = "touch " + folder.resolve("ran");

        Pickled.Call call = (Pickled.Call) parse("cos\nsystem\n(V" + command + "\ntR.");

        assertThat(call.callee()).isEqualTo(new Pickled.Global("os", "system"));
        assertThat(call.arguments()).containsExactly(new Pickled.Text(command));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void depthAndSharingCostNeitherStackNorTime() {
        // Each level holds the one below twice, and the whole is a key, which Python would hash.
        Pickled bomb = items(parse("}N" + "2\206".repeat(200_000) + "Ns.")).get(0);

        assertThat(items(bomb).get(0)).isSameAs(items(bomb).get(1));
        assertThat(Set.of(bomb).toString()).hasSizeLessThan(100);
    }

    @ParameterizedTest
    @ValueSource(strings = {"]", "\224", "(", "2\205", "2)R", "(tq\0", "ca\nb\n"})
    void aLongPickleIsRefusedWithinTheMemoryLimit(String instruction) {
        byte[] pickle = ("N" + instruction.repeat(200_000) + ".").getBytes(ISO_8859_1);

        long allocated = Samples.allocatedBy(() -> assertThatThrownBy(
                        () -> PickleParser.parse(pickle, new ReaderMemory(8 << 20)))
                .hasMessageContaining("reader-memory"));

        assertThat(allocated).isLessThan(20 << 20);
    }

    @Test
    void claimedSizesAndIndexesAreNotAllocated() {
        assertThat(parse("Nr\377\377\377\177j\377\377\377\177.")).isEqualTo(Pickled.Constant.NONE);
        assertThat(parse("L" + "9".repeat(2_000_000) + "L\n.")).isEqualTo(Pickled.Constant.OPAQUE);
        assertThatThrownBy(() -> parse("B\377\377\377\177.")).hasMessageContaining("cut short");
        assertThatThrownBy(() -> parse("\216" + "\377".repeat(8) + ".")).hasMessageContaining("cut short");
    }

    @Test
    void damageIsNamed() {
        Map.of(
                        "", "cut short",
                        "N(.", "has not given",
                        "h\1.", "has not stored",
                        "Nt.", "not opened",
                        "(Nd.", "key without a value",
                        "\377", "unknown instruction 0xff",
                        "\200\6N.", "protocol 6",
                        "I1x\n.", "malformed integer",
                        "V\\U00110000\n.", "malformed escape",
                        "NNa.", "cannot hold")
                .forEach((pickle, finding) -> assertThatThrownBy(() -> parse(pickle))
                        .isInstanceOf(BadDataException.class)
                        .hasMessageContaining(finding));
    }

    private static Pickled parse(String pickle) {
        return PickleParser.parse(pickle.getBytes(ISO_8859_1), new ReaderMemory(MEMORY));
    }

    private static List<Pickled> items(Pickled value) {
        return ((Pickled.Container) value).items();
    }

    private static String spell(Pickled value) {
        if (value instanceof Pickled.Int number) {
            return Long.toString(number.value());
        } else if (value instanceof Pickled.Real number) {
            return Double.toString(number.value());
        } else if (value instanceof Pickled.Text text) {
            return text.value();
        } else if (value instanceof Pickled.Binary bytes) {
            return HexFormat.of().formatHex(bytes.value());
        } else if (value instanceof Pickled.Call encode) {
            return HexFormat.of().formatHex(spell(encode.arguments().get(0)).getBytes(ISO_8859_1));
        } else if (value instanceof Pickled.Container container) {
            return container.items().stream()
                    .map(PickleParserTest::spell)
                    .toList()
                    .toString();
        }
        return value.toString();
    }
}
