package io.millrace.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.CellCodec;
import io.millrace.serializers.fixtures.Ids;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.source.internal.ReadOptions;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.TensorType;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.apache.flink.configuration.MemorySize;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class DecodeTest {
    /** Also listed as a service. */
    public static final class Digits implements CellCodec {
        @Override
        public String name() {
            return "digits";
        }

        @Override
        public ColumnType type() {
            return ScalarType.INT32;
        }

        @Override
        public Object decode(ByteBuffer cell) {
            return Integer.valueOf(UTF_8.decode(cell).toString());
        }
    }

    private static final String IMAGE_STRUCT =
            "optional group photo { optional binary bytes; optional binary path (STRING); }";

    @TempDir
    Path root;

    @Test
    void aUsersCodecIsFoundByNameAndItsFailureNamesTheRow() {
        Path file = writeCells("12".getBytes(UTF_8), null, "x".getBytes(UTF_8));

        assertThat(decode("digits").where("id < 2").values("c")).containsExactly(12, null);
        assertThatThrownBy(decode("digits")::batches)
                .hasMessageContaining(file + ", column 'c': row 2 cannot be decoded as digits");
        assertThatThrownBy(decode("digit")::schema).hasMessageContaining("Did you mean 'digits'?");
    }

    @Test
    void arraysTakeTypeAndRankFromTheFirstCellAndCanBeFilteredAndShaped() {
        byte[][] cells = new byte[102][];
        cells[100] = npy("(1, 2)", 5, 6);
        cells[101] = npy("(2, 2)", 1, 2, 3, 4);
        writeCells(cells);

        assertThat(decode("npy").schema().type("c")).hasToString("int8[?x?]");
        assertThat(decode("npy").where("ARRAY_CONTAINS(c, 3)").values("c")).hasToString("[[[1, 2], [3, 4]]]");
        assertThat(decode("npy")
                        .where("id = 100")
                        .with(ReadOptions.SHAPE, Map.of("c", "2"))
                        .values("c"))
                .hasToString("[[5, 6]]");
        assertThatThrownBy(decode("npy").with(ReadOptions.SHAPE, Map.of("c", "1x2"))::batches)
                .hasMessageContaining("row 101 has the shape 2x2");
    }

    /** Cells that repeat the last header take a shorter way, which each kind of other cell has to leave in time. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void aLongRunOfLikeArraysMayBeBrokenAnywhere(int seed) throws Exception {
        Random random = new Random(seed);
        List<Object> expected = new ArrayList<>();
        Path file = ParquetFiles.write(
                root.resolve("a"),
                "required int64 id; optional binary c;",
                120_000,
                writer -> writer.withDictionaryPageSize(20_000 * seed + 1000).withPageSize(100_000),
                (row, i) -> {
                    int[] values = random.ints(4, 0, 128).toArray();
                    int rare = random.nextInt(40_000 / (1 + seed));
                    int kind = i == 119_999 ? 3 : random.nextInt(5) < seed ? 0 : rare;
                    byte[] cell = switch (kind) {
                        case 1 -> npy("(2,  2)", values);
                        case 2 ->
                            new String(
                                            npy("(2, 2)", values[0], values[2], values[1], values[3]),
                                            StandardCharsets.ISO_8859_1)
                                    .replace("False", "True ")
                                    .getBytes(StandardCharsets.ISO_8859_1);
                        default -> npy(i == 119_999 ? "(4, 1)" : "(2, 2)", values);
                    };
                    row.add("id", (long) i);
                    if (kind != 0) {
                        row.add("c", Binary.fromConstantByteArray(cell));
                    }
                    expected.add(
                            kind == 0
                                    ? "null"
                                    : "[[%d, %d], [%d, %d]]".formatted(values[0], values[1], values[2], values[3]));
                });
        TensorSchema schema = Ids.SCHEMA.with("c", TensorType.of(ScalarType.INT8, 2, 2));
        Supplier<TensorSourceBuilder> builder =
                () -> TensorSource.builder(file.toString()).schema(schema);

        for (String filter :
                List.of("id < 119999", "id < 119999 AND HASH_SPLIT(id, 0, 0.5) AND id NOT BETWEEN 40000 AND 60000")) {
            List<TensorBatch> batches =
                    DrivenEnumerator.readAll(builder.get().where(filter).build());
            assertThat(DirectRead.values(batches, "c").stream()
                            .map(String::valueOf)
                            .toList())
                    .hasSizeGreaterThan(40_000)
                    .isEqualTo(Ids.of(batches).stream()
                            .map(id -> expected.get(id.intValue()))
                            .toList());
        }
        assertThatThrownBy(() -> DrivenEnumerator.readAll(builder.get().build()))
                .hasStackTraceContaining("row 119999 has the shape 4x1");
    }

    @Test
    void aDeclaredTensorIsDecodedFromCellsUnasked() throws Exception {
        writeCells(null, npy("(2,)", 5, 6));
        TensorSchema schema = TensorSchema.of().with("c", TensorType.of(ScalarType.INT8, 2));

        assertThat(DirectRead.values(
                        DrivenEnumerator.readAll(TensorSource.builder(root.toString())
                                .schema(schema)
                                .build()),
                        "c"))
                .hasToString("[null, [5, 6]]");
    }

    @Test
    void huggingFaceImagesOfAnySizeBecomeOneDenseTensor() throws Exception {
        ParquetFiles.write(root.resolve("a"), IMAGE_STRUCT, 3, 3, (row, i) -> {
            if (i != 1) {
                row.addGroup("photo").add("bytes", Binary.fromConstantByteArray(png(5 + i, 9, 0x0A141E + i)));
            }
        });
        TensorSource source = TensorSource.builder(root.toString())
                .decode("photo", "image")
                .resize("photo", 1, 2)
                .build();

        assertThat(source.schema()).hasToString("[photo: uint8[1x2x3]]");
        assertThat(DirectRead.values(DrivenEnumerator.readAll(source), "photo"))
                .hasToString("[[[[10, 20, 30], [10, 20, 30]]], null, [[[10, 20, 32], [10, 20, 32]]]]");
    }

    @Test
    void anImageThatIsOnlyAPathIsRefusedAndNotTakenForNull() {
        ParquetFiles.write(
                root.resolve("a"),
                IMAGE_STRUCT,
                1,
                1,
                (row, i) -> row.addGroup("photo").add("path", "cat.jpg"));

        assertThatThrownBy(new DirectRead(root).with(ReadOptions.DECODE, Map.of("photo", "image"))::batches)
                .hasMessageContaining("column 'photo': row 0 has no bytes, only the path 'cat.jpg'");
    }

    @Test
    void cellsThatExpandAThousandfoldStillComeInSmallBatches() {
        byte[][] cells = new byte[40][];
        Arrays.fill(cells, png(600, 600, 0));
        writeCells(cells);
        List<TensorBatch> batches = decode("image")
                .with(ReadOptions.READER_MEMORY, MemorySize.ofMebiBytes(8))
                .batches();

        assertThat(Ids.of(batches)).isEqualTo(Ids.range(0, 40));
        assertThat(batches).allMatch(batch -> batch.sizeInBytes() < 6 << 20);
    }

    @Test
    void aCellThatWouldExpandPastTheLimitIsRefused() {
        writeCells(png(600, 600, 0));

        assertThatThrownBy(decode("image").with(ReadOptions.MAX_CELL_SIZE, MemorySize.ofMebiBytes(1))::batches)
                .hasMessageContainingAll("column 'c': row 0", "max-cell-size");
    }

    @Test
    void whatCannotBeDecodedOrResizedIsRefusedAsTheSourceIsBuilt() {
        writeCells("text".getBytes(UTF_8));
        Supplier<TensorSourceBuilder> builder = () -> TensorSource.builder(root.toString());

        assertThatThrownBy(builder.get().decode("id", "image")::build).hasMessageContaining("column 'id' is int64");
        assertThatThrownBy(builder.get().decode("c", "npy")::build).hasMessageContaining("no .npy or .npz file");
        assertThatThrownBy(builder.get().resize("c", 2, 2)::build).hasMessageContaining("c=image");
        assertThatThrownBy(builder.get().decode("c", "image").resize("c", 0, 2)::build)
                .hasMessageContaining("224x224");
    }

    private DirectRead decode(String codec) {
        return new DirectRead(root).with(ReadOptions.DECODE, Map.of("c", codec));
    }

    private Path writeCells(byte[]... cells) {
        return ParquetFiles.write(
                root.resolve("a"), "required int64 id; optional binary c;", cells.length, 50, (row, i) -> {
                    row.add("id", (long) i);
                    if (cells[i] != null) {
                        row.add("c", Binary.fromConstantByteArray(cells[i]));
                    }
                });
    }

    private static byte[] npy(String shape, int... values) {
        String header = "{'descr': '|i1', 'fortran_order': False, 'shape': " + shape + ", }\n";
        StringBuilder cell = new StringBuilder("\223NUMPY\1\0")
                .append((char) header.length())
                .append('\0')
                .append(header);
        IntStream.of(values).forEach(value -> cell.append((char) value));
        return cell.toString().getBytes(StandardCharsets.ISO_8859_1);
    }

    private static byte[] png(int height, int width, int color) {
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        IntStream.range(0, height * width).forEach(i -> image.setRGB(i % width, i / width, color));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            ImageIO.write(image, "png", bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
