package io.millrace.serializers.internal.petastorm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.fixtures.Samples;
import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.serializers.internal.io.ReadCounters;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.ScalarType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class UnischemaTest {
    private static final long MEMORY = 64 << 20;
    private static final String KEY = "dataset-toolkit.unischema.v1";
    private static final int MUTATIONS = Integer.getInteger("millrace.mutations", 5000);
    private static final List<String> WORDS = List.of(
            "(",
            ")",
            "]",
            "}",
            "t",
            "l",
            "d",
            "a",
            "e",
            "s",
            "u",
            "b",
            "R",
            "o",
            "N",
            "0",
            "1",
            "2",
            "\205",
            "\206",
            "\207",
            "\201",
            "\223",
            "\224",
            "h\0",
            "h\3",
            "q\3",
            "g1\n",
            "p1\n",
            "K\377",
            "J\377\377\377\177",
            "I-7\n",
            "S'\\",
            "V\\u",
            "\377\377\377\377",
            "cnumpy\ndtype\n",
            "cnumpy\nscalar\n",
            "\n",
            ".");

    @TempDir
    Path folder;

    static List<List<String>> schemas() {
        return Samples.table("/pickle/pickles.tsv.gz").stream()
                .filter(row -> row.get(0).startsWith("schema"))
                .toList();
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("schemas")
    void everyPythonAndProtocolGivesTheSameFields(List<String> sample) throws IOException {
        Unischema schema = read(metadataFile(KEY, Samples.bytes(sample)));

        assertThat(schema.fields())
                .as(sample.get(0) + ", " + sample.get(1))
                .map(field -> field.name() + " " + field.type() + " " + field.codec())
                .containsExactly(
                        "id int64 SCALAR",
                        "größe uint8 NONE",
                        "flag bool SCALAR",
                        "text list<string> NDARRAY",
                        "raw binary[?x2] NDARRAY",
                        "custom float32[2] UNKNOWN",
                        "lookalike float32[2] UNKNOWN",
                        "photo uint16[4x300x3] IMAGE",
                        "zipped float16[?x?x5] COMPRESSED_NDARRAY",
                        "wide int64 NDARRAY",
                        "waves float32[?x2] NDARRAY",
                        "times timestamp[ns][3] NDARRAY",
                        "millis timestamp[ms][3] NDARRAY",
                        "spans int64[3] NDARRAY",
                        "day null SCALAR",
                        "price null SCALAR",
                        "things null NDARRAY",
                        "pairs null NDARRAY",
                        "count int64 SCALAR",
                        "scores list<float64> SCALAR",
                        "label string SCALAR",
                        "vast null NDARRAY");
        assertThat(schema.fields())
                .map(field -> field.dtypeName() + " " + field.codecName())
                .contains(
                        "uint8 None",
                        "float32 acme.codecs.Custom",
                        "float16 CompressedNdarrayCodec",
                        "datetime64[ms] NdarrayCodec",
                        "Decimal ScalarCodec");
    }

    @Test
    void aFooterWithoutTheKeyHasNoUnischema() throws IOException {
        assertThat(read(metadataFile("pandas", new byte[] {'{', '}'}))).isNull();
    }

    @Test
    void aShapeThatIsSomeOtherObjectGivesNoType() throws IOException {
        Unischema schema = read(metadataFile(KEY, pickle("Vx\n(Vx\ncnumpy\nint8\ncacme\nShape\n)\201NNt")));

        assertThat(schema.fields().get(0).type()).isNull();
    }

    @Test
    void aDamagedFileIsRefusedByName() throws IOException {
        byte[] sound = metadataFile(KEY, Samples.bytes(schemas().get(0)));
        byte[] blanked = sound.clone();
        Arrays.fill(blanked, 4, 40, (byte) 0);
        for (byte[] file : List.of(
                new byte[0],
                Arrays.copyOf(sound, sound.length / 2),
                Arrays.copyOfRange(sound, 100, sound.length),
                blanked,
                metadataFile(KEY, new byte[0]),
                metadataFile(KEY, "(lp0\n.".getBytes(ISO_8859_1)))) {
            assertThatThrownBy(() -> read(file))
                    .isInstanceOf(DatasetException.class)
                    .hasMessageContainingAll("_common_metadata", "damaged");
        }
    }

    @Test
    void aHostilePickleRunsNothing() throws IOException {
        String attack = "cos\nsystem\n(Vtouch " + folder.resolve("ran") + "\ntR";

        assertThatThrownBy(() -> read(metadataFile(KEY, (attack + ".").getBytes(ISO_8859_1))))
                .hasMessageContaining("does not hold a Unischema");
        assertThat(read(metadataFile(KEY, pickle("Vx\n(Vx\ncnumpy\nint8\n)" + attack + "Nt")))
                        .fields())
                .containsExactly(
                        new UnischemaField("x", ScalarType.INT8, UnischemaField.Codec.UNKNOWN, "os.system", "int8"));
        assertThat(folder.resolve("ran")).doesNotExist();
    }

    @Test
    void aHugeValueThatEveryFieldSharesIsNotCopiedForEach() {
        StringBuilder fields = new StringBuilder("V" + "x".repeat(1 << 20) + "\nq\0" + "2\223q\1" + "0");
        fields.append("(").append("N".repeat(50_000)).append("tq\2" + "0");
        for (int i = 0; i < 2000; i++) {
            fields.append("N(V").append(i).append("\nh\1h\2h\1h\2RNt");
        }
        byte[] pickle = pickle(fields.toString());

        assertThat(Samples.allocatedBy(() -> assertThat(Unischema.parse(pickle, new ReaderMemory(MEMORY))
                                .fields())
                        .hasSize(2000)))
                .isLessThan(32 << 20);
    }

    @Test
    @Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aMutatedOrRandomPickleGivesFieldsOrAClearError() {
        List<byte[]> sound = schemas().stream().map(Samples::bytes).toList();
        Random random = new Random(1);
        int[] parsed = {0};
        for (int i = 0; i < MUTATIONS; i++) {
            byte[] pickle = i % 4 == 0
                    ? pickle(random.ints(random.nextInt(30), 0, WORDS.size())
                            .mapToObj(WORDS::get)
                            .collect(Collectors.joining()))
                    : Samples.mutate(sound.get(random.nextInt(sound.size())), WORDS, random);
            long allocated = Samples.allocatedBy(() -> {
                try {
                    Unischema.parse(pickle, new ReaderMemory(MEMORY));
                    parsed[0]++;
                } catch (BadDataException e) {
                    assertThat(e.getMessage()).contains("damaged");
                }
            });
            // The first rounds load classes.
            assertThat(allocated).as("round %d", i).isLessThan(8 << 20);
        }
        assertThat(parsed[0]).isBetween(MUTATIONS / 50, MUTATIONS - 1);
    }

    @Test
    void aMutatedFooterGivesFieldsOrIsRefusedByName() throws IOException {
        byte[] sound = metadataFile(KEY, pickle("Vx\n(Vx\ncnumpy\nint8\n)NNt"));
        List<String> words = List.of("\31\371\377\377\377\377\17", "\34".repeat(40), "\30\377\377\377\177", "\0");
        Random random = new Random(2);
        for (int i = 0; i < MUTATIONS / 20; i++) {
            Throwable refusal = catchThrowable(() -> read(Samples.mutate(sound, words, random)));
            if (refusal != null) {
                assertThat(refusal).isInstanceOf(DatasetException.class).hasMessageContaining("_common_metadata");
            }
        }
    }

    /** A Unischema around the instructions for the keys and values of its fields. */
    private static byte[] pickle(String fields) {
        return ("cpetastorm.unischema\nUnischema\n)\201(V_fields\n(" + fields + "ddb.").getBytes(ISO_8859_1);
    }

    /** The library writes values as UTF-8, so it is given a blank of the same length, which is then overwritten. */
    private static byte[] metadataFile(String key, byte[] value) throws IOException {
        String blank = "#".repeat(value.length);
        FileMetaData metadata = new FileMetaData(
                1, List.of(new SchemaElement("root").setNum_children(0)), 0, List.of(new RowGroup(List.of(), 0, 0)));
        metadata.addToKey_value_metadata(new KeyValue("first"));
        metadata.addToKey_value_metadata(new KeyValue(key).setValue(blank));
        metadata.addToKey_value_metadata(new KeyValue("last").setValue("other"));
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        Util.writeFileMetaData(metadata.setCreated_by("a test"), output);
        byte[] footer = output.toByteArray();
        System.arraycopy(value, 0, footer, output.toString(ISO_8859_1).lastIndexOf(blank), value.length);
        return ByteBuffer.allocate(footer.length + 12)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put("PAR1".getBytes(US_ASCII))
                .put(footer)
                .putInt(footer.length)
                .put("PAR1".getBytes(US_ASCII))
                .array();
    }

    private Unischema read(byte[] bytes) throws IOException {
        Path path = Files.write(folder.resolve("_common_metadata"), bytes);
        try (InputFile file = InputFile.open(new org.apache.flink.core.fs.Path(path.toUri()), new ReadCounters())) {
            return Unischema.read(file, MEMORY);
        }
    }
}
