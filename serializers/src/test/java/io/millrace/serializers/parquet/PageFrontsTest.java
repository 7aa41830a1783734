package io.millrace.serializers.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.serializers.internal.columns.RowGroupReader;
import io.millrace.tensors.internal.layout.Batches;
import io.millrace.tensors.internal.layout.ColumnData;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.xerial.snappy.Snappy;

/** A compressed page in which a slice ends is decompressed only that far. */
class PageFrontsTest {
    @TempDir
    Path folder;

    private final Random random = new Random(3);

    @ParameterizedTest
    @CsvSource({"SNAPPY, false", "SNAPPY, true", "ZSTD, false", "ZSTD, true"})
    void slicesOfListsWithEmptyAndSpanningRowsAreRight(CompressionCodecName codec, boolean v2) throws IOException {
        List<List<Integer>> rows = Stream.generate(() -> random.ints(Math.max(0, random.nextInt(-200, 1500)), 0, 99)
                        .boxed()
                        .toList())
                .limit(600)
                .toList();
        RawFile raw = new ListPages(codec, v2, false).write(rows, () -> random.nextInt(35_000, 90_000));
        try (OpenFile file = new OpenFile(folder, raw.bytes())) {
            for (int to = 1; to <= rows.size(); to++) {
                assertSlice(file, rows, Math.max(0, to - 1 - random.nextInt(4)), to);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SNAPPY", "ZSTD"})
    void ofALargePageOfTextsAndNullsLittleMoreThanTheWantedIsFetched(CompressionCodecName codec) throws IOException {
        List<String> rows = Stream.generate(() -> random.nextInt(9) == 0 ? null : text())
                .limit(20_000)
                .toList();
        Path written = ParquetFiles.write(
                folder.resolve("texts"),
                "optional binary a (STRING);",
                rows.size(),
                writer -> writer.withCompressionCodec(codec)
                        .withDictionaryEncoding(false)
                        .withPageWriteChecksumEnabled(false)
                        .withPageSize(64 << 20),
                (row, i) -> Stream.ofNullable(rows.get(i)).forEach(text -> row.add("a", text)));
        try (OpenFile file = new OpenFile(folder, Files.readAllBytes(written))) {
            assertSlice(file, rows, 1000, 2000);
            assertThat(file.counters.bytes()).isLessThan(Files.size(written) / 3);

            for (int slice = 0; slice < 20; slice++) {
                int from = random.nextInt(rows.size() - 500);
                assertSlice(file, rows, from, from + 1 + random.nextInt(500));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SNAPPY", "ZSTD"})
    void aPageThatEndsBeforeTheSliceIsRefused(CompressionCodecName codec) throws IOException {
        List<List<Integer>> rows = Stream.generate(
                        () -> random.ints(1000, 0, 99).boxed().toList())
                .limit(200)
                .toList();
        RawFile.Page whole = new ListPages(codec, false, false)
                .write(rows, () -> 200_000)
                .pages()
                .get(0);
        byte[] body = Arrays.copyOf(whole.body(), whole.body().length / 2);
        RawFile raw = RawFile.of(
                "repeated int32 a;", 200, new RawFile.Page(whole.header().setCompressed_page_size(body.length), body));
        raw.metadata().get(0).setCodec(codec.getParquetCompressionCodec());
        try (OpenFile file = new OpenFile(folder, raw.bytes())) {
            assertThatThrownBy(() -> slice(file, 100, 140))
                    .isInstanceOf(DatasetException.class)
                    .hasMessageContainingAll(OpenFile.NAME, "column 'a'", "does not decompress");
        }
    }

    @Test
    void snappyWithAChangedByteGivesWhatItsLibraryDoesOrIsRefused() throws IOException {
        byte[] plain = Arrays.copyOf(
                String.join("", Stream.generate(this::text).limit(2000).toList())
                        .getBytes(UTF_8),
                160_000);
        int refused = 0;
        for (int round = 0; round < 150; round++) {
            byte[] body = Snappy.compress(plain);
            body[3 + random.nextInt(round % 2 == 0 ? 200 : 5000)] ^= (byte) random.nextInt(round + 1);
            RawFile.Page page = RawFile.Page.v1(40_000, Encoding.RLE, Encoding.PLAIN, body);
            page.header().setUncompressed_page_size(plain.length);
            RawFile raw = RawFile.of("required int32 a;", 40_000, page);
            raw.metadata().get(0).setCodec(CompressionCodec.SNAPPY);
            boolean valid = Snappy.isValidCompressedBuffer(body);
            try (OpenFile file = new OpenFile(folder, raw.bytes())) {
                List<Object> read = slice(file, 0, 20_000);
                if (valid) {
                    IntBuffer ints = ByteBuffer.wrap(Snappy.uncompress(body))
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .asIntBuffer();
                    assertThat(read.equals(IntStream.range(0, 20_000)
                                    .mapToObj(ints::get)
                                    .toList()))
                            .as("round %d", round)
                            .isTrue();
                }
            } catch (DatasetException e) {
                assertThat(valid).as("round %d was refused", round).isFalse();
                refused++;
            }
        }
        assertThat(refused).isBetween(1, 140);
    }

    /** Noise and repeated patterns of many lengths, for every kind of literal and copy. */
    private String text() {
        return letters(random.nextInt(1 << random.nextInt(10)))
                + letters(1 + random.nextInt(20)).repeat(random.nextInt(20));
    }

    private String letters(int count) {
        return new String(random.ints(count, '0', 'z').toArray(), 0, count);
    }

    private static void assertSlice(OpenFile file, List<?> rows, int from, int to) {
        assertThat(slice(file, from, to).equals(rows.subList(from, to)))
                .as("rows %d to %d are right", from, to)
                .isTrue();
    }

    private static List<Object> slice(OpenFile file, int from, int to) {
        List<Object> values = new ArrayList<>();
        try (RowGroupReader reader = file.storedReader(0, List.of("a"), false, true)) {
            reader.endAtHorizon();
            reader.skipTo(from, to);
            while (reader.position() < to) {
                ColumnData[] read = reader.read(to);
                values.addAll(OpenFile.values(
                        Batches.of(file.schema(), read, read[0].length(), 0).column(0)));
            }
        }
        return values;
    }
}
