package io.millrace.serializers.parquet;

import static org.apache.parquet.format.Encoding.PLAIN;
import static org.apache.parquet.format.Encoding.RLE;
import static org.apache.parquet.format.Encoding.RLE_DICTIONARY;
import static org.apache.parquet.hadoop.metadata.CompressionCodecName.SNAPPY;
import static org.apache.parquet.hadoop.metadata.CompressionCodecName.UNCOMPRESSED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.serializers.parquet.RawFile.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Some rows of a row group, each time from a new reader. */
class SlicesTest {
    /** Eight pages of 100 rows, each of which takes 4,000 bytes and does not compress. */
    private static final List<List<Integer>> EVEN_ROWS = lists(new Random(0), 800, () -> 1000);

    private static final int PAGE_ENTRIES = 100_000;
    private static final int PAGE_BYTES = 400_000;

    @TempDir
    Path folder;

    static IntStream seeds() {
        return IntStream.range(0, 56);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void rowsThatSpanPagesComeWholeInEverySlice(int seed) throws IOException {
        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
        // The larger files are too large to be read in one piece.
        int scale = seed % 4 == 3 ? 200 : 1;
        int longest = scale << random.nextInt(1, 6);
        int largestPage = scale << random.nextInt(1, 9);
        List<List<Integer>> rows = lists(random, 1500 * scale / longest, () -> random.nextInt(longest));
        ListPages writer = new ListPages(codec(seed), random.nextInt(3) == 0, random.nextInt(3) == 0);
        try (OpenFile file = new OpenFile(
                folder,
                writer.write(rows, () -> 1 + random.nextInt(largestPage)).bytes())) {
            file.pageRoom = seed % 2 * 100_000;
            for (int slice = 0; slice < 60; slice++) {
                int from = random.nextInt(rows.size());
                int to = Math.min(rows.size(), from + 1 + random.nextInt(1 << random.nextInt(6)));
                if (slice % 20 == 0) {
                    file.maps.clear();
                }

                assertThat(file.slice(0, "a", from, to))
                        .as("%d to %d", from, to)
                        .isEqualTo(rows.subList(from, to));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "UNCOMPRESSED, false, 8000",
        "SNAPPY, false, 8000",
        "LZ4_RAW, false, 8000",
        "GZIP, false, 16000",
        "ZSTD, false, 150000",
        "BROTLI, true, 2000"
    })
    void aPageOfListsIsScoutedOnceAndByItsFront(CompressionCodecName codec, boolean v2, int front) throws IOException {
        try (OpenFile file = evenRows(new ListPages(codec, v2, false))) {
            assertThat(fetchedFor(file, 600, 700)).isLessThan(PAGE_BYTES + 8 * front);
            assertThat(fetchedFor(file, 300, 400)).isLessThan(PAGE_BYTES + 4000);
        }
    }

    @ParameterizedTest
    @CsvSource({"UNCOMPRESSED, false, 4000", "UNCOMPRESSED, true, 4000", "SNAPPY, false, 80000", "SNAPPY, true, 80000"})
    void ofThePagesAtItsEndsASliceFetchesLittleMoreThanItsValues(CompressionCodecName codec, boolean v2, int more)
            throws IOException {
        try (OpenFile file = evenRows(new ListPages(codec, v2, false))) {
            fetchedFor(file, 799, 800);

            assertThat(fetchedFor(file, 390, 410)).isLessThan(20 * 4000 + more);
            assertThat(fetchedFor(file, 0, 10)).isLessThan(10 * 4000 + more);
        }
    }

    @ParameterizedTest
    @CsvSource({"UNCOMPRESSED, false", "UNCOMPRESSED, true", "SNAPPY, false", "SNAPPY, true"})
    void slicesOfLargePagesWithEmptyAndSpanningRowsAreRight(CompressionCodecName codec, boolean v2) throws IOException {
        Random random = new Random(1);
        List<List<Integer>> rows = lists(random, 600, () -> Math.max(0, random.nextInt(-200, 1500)));
        RawFile raw = new ListPages(codec, v2, false).write(rows, () -> random.nextInt(35_000, 90_000));
        try (OpenFile file = new OpenFile(folder, raw.bytes())) {
            for (int slice = 0; slice < 80; slice++) {
                int from = random.nextInt(rows.size());
                int to = Math.min(rows.size(), from + 1 + random.nextInt(1 << random.nextInt(8)));

                assertThat(file.slice(0, "a", from, to).equals(rows.subList(from, to)))
                        .as("rows %d to %d are right", from, to)
                        .isTrue();
            }
        }
    }

    @Test
    void scoutingGoesNoFurtherThanTheSlice() throws IOException {
        RawFile raw = new ListPages(SNAPPY, false, false).write(EVEN_ROWS, () -> PAGE_ENTRIES);
        raw.pages().get(3).header().setCompressed_page_size(-1);
        try (OpenFile file = new OpenFile(folder, raw.bytes())) {
            assertThat(file.slice(0, "a", 150, 299)).isEqualTo(EVEN_ROWS.subList(150, 299));
            assertThatThrownBy(() -> file.slice(0, "a", 500, 501))
                    .isInstanceOf(DatasetException.class)
                    .hasMessageContainingAll(OpenFile.NAME, "column 'a'", "damaged");
        }
    }

    @Test
    void pagesThatWereReadNeedNoScouting() throws IOException {
        // Brotli has to be scouted by whole pages.
        try (OpenFile file = evenRows(new ListPages(CompressionCodecName.BROTLI, false, false))) {
            file.read(file.schema(), batch -> {});

            assertThat(fetchedFor(file, 610, 620)).isLessThan(PAGE_BYTES + 4000);
        }
    }

    @Test
    void theFirstPageOfASliceIsFetchedOnceEvenIfItIsScoutedWhole() throws IOException {
        try (OpenFile file = evenRows(new ListPages(SNAPPY, false, true))) {
            assertThat(fetchedFor(file, 110, 120)).isLessThan(2 * PAGE_BYTES + 4000);
        }
    }

    @Test
    void aFlatColumnIsScoutedByItsHeadersAndItsDictionaryReadOnlyWhereItIsUsed() throws IOException {
        Page[] pages = new Page[42];
        Arrays.fill(pages, Page.v1(2000, RLE, PLAIN, new byte[16_000]));
        pages[0] = Page.dictionary(20_000, new byte[160_000]);
        // One run of 2,000 ids of no bits.
        pages[1] = Page.v1(2000, RLE, RLE_DICTIONARY, RawFile.hex("00 a01f"));
        try (OpenFile file = new OpenFile(
                folder, RawFile.of("required int64 a;", 82_000, pages).bytes())) {

            assertThat(fetched(file, 61_000, 64_000)).isBetween(32_000L, 32_000L + 33 * 200);
            assertThat(fetched(file, 20_000, 24_000)).isBetween(32_000L, 32_400L);
            assertThat(fetched(file, 1000, 1001)).isBetween(160_000L, 161_000L);
        }
    }

    @Test
    void aPageThatServesManySlicesIsFetchedOnceIfThereIsRoomToKeepIt() throws IOException {
        // Sparse values, which make runs of both kinds in a single page of dictionary ids.
        Random random = new Random(0);
        int[] values = IntStream.range(0, 2_000_000)
                .map(i -> random.nextInt(10) == 0 ? 1 + random.nextInt(200) : 0)
                .toArray();
        Path written = ParquetFiles.write(
                folder.resolve("sparse"),
                "required int32 a;",
                values.length,
                writer -> writer.withPageRowCountLimit(values.length).withPageSize(64 << 20),
                (row, i) -> row.add("a", values[i]));
        for (long room : new long[] {0, 4 << 20}) {
            try (OpenFile file = new OpenFile(folder, Files.readAllBytes(written))) {
                file.pageRoom = room;
                long first = fetched(file, 1_000_000, 1_000_100);
                for (int slice = 0; slice < 40; slice++) {
                    int from = random.nextInt(values.length - 100);
                    assertThat(file.slice(0, "a", from, from + 100))
                            .isEqualTo(Arrays.stream(values, from, from + 100)
                                    .boxed()
                                    .toList());
                }

                assertThat(fetched(file, 5000, 5100) < first / 100).isEqualTo(room > 0);
                assertThat(file.maps.get(0).heapBytes()).isLessThan(room + 10_000);

                file.maps.get(0).dropPages();
                assertThat(file.maps.get(0).heapBytes()).isLessThan(10_000);
                assertThat(fetched(file, 5000, 5100)).isGreaterThan(first / 100);
                assertThat(fetched(file, 9000, 9100) < first / 100)
                        .as("kept anew")
                        .isEqualTo(room > 0);
            }
        }
    }

    @Test
    void anOffsetIndexIsFetchedOnce() throws IOException {
        ParquetProperties properties = ParquetProperties.builder()
                .withDictionaryEncoding(false)
                .withPageRowCountLimit(100)
                .build();
        byte[] bytes = PlainColumns.write(20_000, properties, 20_000, PlainColumns.lists("a", row -> 2))
                .bytes();
        try (OpenFile file = new OpenFile(folder, bytes)) {
            int index =
                    file.footer.rowGroups().get(0).chunks().get(0).offsetIndex().length();

            assertThat(fetched(file, 15_000, 15_100) - fetched(file, 15_000, 15_100))
                    .isEqualTo(index);
            assertThat(file.maps.get(0).heapBytes()).isBetween(200 * 16L, 200 * 32L);
        }
    }

    @Test
    void whatIsKeptOfManyTinyPagesIsBounded() throws IOException {
        Page[] pages = new Page[50_000];
        Arrays.setAll(pages, i -> Page.v1(1, RLE, PLAIN, new byte[] {(byte) i, (byte) (i >> 8), 0, 0}));
        try (OpenFile file = new OpenFile(
                folder, RawFile.of("required int32 a;", 50_000, pages).bytes())) {
            file.read(file.schema(), batch -> {});

            assertThat(file.maps.get(0).heapBytes()).isLessThan(256 << 10);
            assertThat(file.slice(0, "a", 33_333, 33_335)).containsExactly(33_333, 33_334);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void changedLevelsInAPageBeforeTheSliceAreRefusedByItsChecksum(boolean v2) throws IOException {
        RawFile raw = new ListPages(UNCOMPRESSED, v2, true).write(EVEN_ROWS, () -> PAGE_ENTRIES);
        // The first eight levels are packed into this byte. One more zero among them is one more row.
        raw.pages().get(1).body()[v2 ? 1 : 5] ^= 4;
        try (OpenFile file = new OpenFile(folder, raw.bytes())) {
            assertThatThrownBy(() -> file.slice(0, "a", 450, 460))
                    .isInstanceOf(DatasetException.class)
                    .hasMessageContainingAll(OpenFile.NAME, "checksum");
        }
    }

    @Test
    void aChangedCountInAHeaderBeforeTheSliceIsRefusedWherePagesHaveChecksums() throws IOException {
        RawFile raw = new ListPages(SNAPPY, false, true).write(EVEN_ROWS, () -> PAGE_ENTRIES);
        raw.pages().get(1).header().getData_page_header().num_values -= 1000;
        try (OpenFile file = new OpenFile(folder, raw.bytes())) {
            assertThatThrownBy(() -> file.slice(0, "a", 450, 460))
                    .isInstanceOf(DatasetException.class)
                    .hasMessageContainingAll(OpenFile.NAME, "do not add up");
        }
    }

    private static CompressionCodecName codec(int number) {
        return ModelFile.CODECS.get(number % ModelFile.CODECS.size());
    }

    private static List<List<Integer>> lists(Random random, int rows, IntSupplier lengths) {
        return Stream.generate(() -> random.ints(lengths.getAsInt()).boxed().toList())
                .limit(rows)
                .toList();
    }

    private OpenFile evenRows(ListPages writer) throws IOException {
        return new OpenFile(folder, writer.write(EVEN_ROWS, () -> PAGE_ENTRIES).bytes());
    }

    /** The bytes fetched for some of the even rows, which are checked. */
    private static long fetchedFor(OpenFile file, int from, int to) {
        long before = file.counters.bytes();
        assertThat(file.slice(0, "a", from, to).equals(EVEN_ROWS.subList(from, to)))
                .as("rows %d to %d are right", from, to)
                .isTrue();
        return file.counters.bytes() - before;
    }

    private static long fetched(OpenFile file, int from, int to) {
        long before = file.counters.bytes();
        assertThat(file.slice(0, "a", from, to)).hasSize(to - from);
        return file.counters.bytes() - before;
    }
}
