package io.millrace.serializers.parquet;

import static io.millrace.serializers.parquet.RawFile.hex;
import static org.apache.parquet.format.Encoding.PLAIN;
import static org.apache.parquet.format.Encoding.RLE;
import static org.apache.parquet.format.Encoding.RLE_DICTIONARY;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.millrace.serializers.internal.rows.RowReader;
import io.millrace.serializers.parquet.PlainColumns.Plain;
import io.millrace.serializers.parquet.RawFile.Page;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.TensorType;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BoundedBatchesTest {
    private static final long FEW_MEGABYTES = 6 << 20;

    @TempDir
    Path folder;

    @Test
    void hugeStringsFromADictionaryComeAFewAtATime() throws IOException {
        List<String> texts = List.of("a".repeat(200_000), "b".repeat(200_001), "c");
        ModelFile model = write(
                400,
                ParquetProperties.builder(),
                PlainColumns.ids(),
                PlainColumns.strings("text", row -> texts.get(row % 3)));

        assertThat(model.bytes().length).isLessThan(1 << 20);
        assertBoundedAndRight(model, OpenFile.MEMORY);
    }

    @Test
    void longStringsThatShareTheirPrefixComeAFewAtATime() throws IOException {
        String prefix = "p".repeat(100_000);
        ParquetProperties.Builder deltas = onePage().withWriterVersion(WriterVersion.PARQUET_2_0);

        assertBoundedAndRight(write(400, deltas, PlainColumns.strings("text", row -> prefix + row)), OpenFile.MEMORY);
    }

    @Test
    void columnsKeepTheirSurplusRowsWhenALaterOneStopsEarly() throws IOException {
        String large = "x".repeat(150_000);
        ModelFile model = write(
                20_000,
                ParquetProperties.builder(),
                PlainColumns.ids(),
                PlainColumns.lists("short", row -> row % 4),
                PlainColumns.strings("name", row -> "n" + row),
                PlainColumns.strings("skewed", row -> row / 100 == 77 ? large : ""),
                PlainColumns.lists("last", row -> row % 3));

        assertBoundedAndRight(model, OpenFile.MEMORY);
    }

    @Test
    void nullsKeepTheirPlacesInSurplusRows() throws IOException {
        String large = "x".repeat(250_000);
        Plain skewed = PlainColumns.strings("skewed", row -> row % 11 == 0 ? large : "");
        for (int seed = 0; seed < 6; seed++) {
            Random random = new Random(seed);
            Stream<Plain> nested = new RandomFields(random)
                    .fields(8, 3).stream()
                            .map(model -> new Plain(model, row -> model.cells().apply(random)));

            assertBoundedAndRight(
                    write(
                            400,
                            ParquetProperties.builder(),
                            Stream.concat(nested, Stream.of(skewed)).toArray(Plain[]::new)),
                    OpenFile.MEMORY);
        }
    }

    @Test
    void longListsAmongEmptyOnesComeAFewAtATime() throws IOException {
        ModelFile model = write(
                20_000,
                ParquetProperties.builder().withDictionaryEncoding(false).withMinRowCountForPageSizeCheck(1),
                PlainColumns.ids(),
                PlainColumns.lists("tokens", row -> row >= 500 && row < 530 ? 40_000 : 0));

        assertBoundedAndRight(model, OpenFile.MEMORY);
    }

    @Test
    void nullTensorsCountAtTheirFullSize() throws IOException {
        assertNullTensorsAreBounded("float element", ScalarType.FLOAT32);
    }

    @Test
    void aRowGroupFarLargerThanTheReadersMemoryIsStreamed() throws IOException {
        int pageRows = 1 << 15;
        ByteBuffer values = ByteBuffer.allocate(8 * pageRows).order(ByteOrder.LITTLE_ENDIAN);
        IntStream.range(0, pageRows).forEach(values::putLong);
        Page[] pages = new Page[200];
        Arrays.fill(pages, Page.v1(pageRows, RLE, PLAIN, values.array()));
        long[] sum = {0};
        try (OpenFile file = new OpenFile(
                folder, RawFile.of("required int64 a;", 200L * pageRows, pages).bytes(), 2 << 20)) {
            file.read(
                    file.schema(),
                    batch -> sum[0] += IntStream.range(0, batch.rowCount())
                            .mapToLong(batch.column(0)::getLong)
                            .sum());
        }

        assertThat(sum[0]).isEqualTo(200L * pageRows * (pageRows - 1) / 2);
    }

    @Test
    void skippedPagesOfAFlatColumnAreNotRead() throws IOException {
        Page[] pages = new Page[8];
        Arrays.fill(pages, Page.v1(1 << 17, RLE, PLAIN, new byte[1 << 20]));
        try (OpenFile file = new OpenFile(
                        folder, RawFile.of("required int64 a;", 1 << 20, pages).bytes());
                RowReader reader = file.reader(0, file.schema(), (1 << 20) - 5, 1 << 20)) {

            assertThat(reader.read(0).rowCount()).isEqualTo(5);
            assertThat(file.counters.bytes()).isLessThan(3 << 20);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLargePageWhoseLongStringsLieTogetherComesInParts(boolean deltaLengths) throws IOException {
        String large = "x".repeat(200_000);
        ParquetProperties.Builder properties =
                deltaLengths ? onePage().withValuesWriterFactory(new ModelFile.DeltaLengths()) : onePage();

        assertBoundedAndRight(
                write(10_000, properties, PlainColumns.strings("text", row -> row < 60 ? large + row : "")), 128 << 20);
    }

    @Test
    void skippingWideValuesTakesNoMoreMemoryThanReadingThem() throws IOException {
        // One run of 8,192 ids, which stand for 128 MB.
        RawFile wide = RawFile.of(
                "required fixed_len_byte_array(16384) a;",
                8192,
                Page.dictionary(1, new byte[16384]),
                Page.v1(8192, RLE, RLE_DICTIONARY, hex("00 808001")));
        try (OpenFile file = new OpenFile(folder, wide.bytes());
                RowReader reader = file.reader(0, file.schema(), 8191, 8192)) {

            assertThat(OpenFile.values(reader.read(0).column(0))).containsExactly(ByteBuffer.allocate(16384));
        }
    }

    @Test
    void aHugeRowAfterManyEmptyOnesIsNotCopiedOverAndOver() throws IOException {
        // 1,000 empty lists, one of 4,194,305 values, and then as many empty lists as make the average row small.
        Page page = Page.v1(
                1000 + (1 << 22) + 1 + (1 << 20),
                RLE,
                RLE_DICTIONARY,
                hex("0d000000 d20f00 8080800401 8080800100 0d000000 d00f00 8280800401 8080800100 00 82808004"));
        RawFile lists = RawFile.of("repeated int64 a;", 1001 + (1 << 20), Page.dictionary(1, new byte[8]), page);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (OpenFile file = new OpenFile(folder, lists.bytes(), 256 << 20);
                RowReader reader = file.reader(0, file.schema(), 0, file.rows(0))) {
            long before = threads.getCurrentThreadAllocatedBytes();
            TensorBatch batch = reader.read(0);

            assertThat(batch.column(0).values().rowCount()).isEqualTo((1 << 22) + 1);
            assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(8 * batch.sizeInBytes());
        }
    }

    @Test
    void nullTensorsOfStringsCountTheirOffsets() throws IOException {
        assertNullTensorsAreBounded("binary element (STRING)", ScalarType.STRING);
    }

    private void assertNullTensorsAreBounded(String stored, ColumnType element) throws IOException {
        RawFile nulls = RawFile.of(
                "optional group a (LIST) { repeated group list { required " + stored + "; } }",
                1000,
                Page.v1(1000, RLE, PLAIN, hex("03000000 d00f00 03000000 d00f00")));
        int[] rows = {0};
        try (OpenFile file = new OpenFile(folder, nulls.bytes())) {
            file.read(TensorSchema.of().with("a", TensorType.of(element, 100, 100)), batch -> {
                assertThat(batch.sizeInBytes()).isLessThan(FEW_MEGABYTES);
                rows[0] += batch.column(0).nullCount();
            });
        }
        assertThat(rows[0]).isEqualTo(1000);
    }

    private static ParquetProperties.Builder onePage() {
        return ParquetProperties.builder().withDictionaryEncoding(false).withPageSize(1 << 30);
    }

    private static ModelFile write(int rows, ParquetProperties.Builder properties, Plain... columns) {
        return PlainColumns.write(rows, properties.build(), rows, columns);
    }

    private void assertBoundedAndRight(ModelFile model, long memory) throws IOException {
        int[] position = {0};
        try (OpenFile file = new OpenFile(folder, model.bytes(), memory)) {
            List<List<Object>> expected =
                    file.schema().names().stream().map(model::expected).toList();
            file.read(file.schema(), batch -> {
                assertThat(batch.sizeInBytes()).isLessThan(FEW_MEGABYTES);
                for (int i = 0; i < expected.size(); i++) {
                    List<Object> wanted = expected.get(i).subList(position[0], position[0] + batch.rowCount());
                    // The values are too long to print.
                    assertThat(OpenFile.values(batch.column(i)).equals(wanted))
                            .as("column %d from row %d", i, position[0])
                            .isTrue();
                }
                position[0] += batch.rowCount();
            });
        }
        assertThat(position[0]).isEqualTo(model.rows().size());
    }
}
