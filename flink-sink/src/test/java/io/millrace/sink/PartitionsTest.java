package io.millrace.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.internal.footer.RowGroupInfo;
import io.millrace.sink.internal.WriteSpec;
import io.millrace.sink.internal.writer.DatasetWriter;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorBatchBuilder;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.TimeResolution;
import io.millrace.tensors.TimestampType;
import io.millrace.tensors.internal.convert.Constants;
import io.millrace.tensors.internal.layout.Batches;
import io.millrace.tensors.internal.layout.ColumnData;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartitionsTest {
    @TempDir
    Path root;

    @Test
    void awkwardTextIsEscapedAsHiveDoesAndReadBack() throws Exception {
        Map<String, String> folders = new HashMap<>();
        folders.put(null, "__HIVE_DEFAULT_PARTITION__");
        folders.putAll(Map.of(
                "..", "..", "../../x", "..%2F..%2Fx", "a=b", "a%3Db", "100%", "100%25", "%41", "%2541", "007", "007"));
        folders.putAll(Map.of(
                "日本 é😀", "日本 é😀", " a ", "%20a%20", "a\n\\:*", "a%0A%5C%3A%2A", "NULL", "%4EULL", "a+b", "a+b"));
        folders.putAll(Map.of(
                "x_$folder$",
                "x_$folder%24",
                "x.tmp",
                "x.tmp",
                "a\u2000b",
                "a\u2000b",
                "x".repeat(253),
                "x".repeat(253)));

        assertRoundTrip(ScalarType.STRING, folders);
    }

    @Test
    void keysKeepTheirTypes() throws Exception {
        assertRoundTrip(ScalarType.STRING, Map.of("007", "007", "7", "7"));
        assertRoundTrip(ScalarType.INT64, Map.of(-1L, "-1", 3L, "3"));
        assertRoundTrip(ScalarType.UINT64, Map.of(new BigInteger("18446744073709551615"), "18446744073709551615"));
        assertRoundTrip(ScalarType.BOOL, Map.of(true, "true", false, "false"));
        assertRoundTrip(ScalarType.DATE, Map.of(LocalDate.of(2026, 1, 31), "2026-01-31"));
        assertRoundTrip(new DecimalType(12, 9), Map.of(new BigDecimal("0.000000010"), "0.000000010"));
        assertRoundTrip(
                new TimestampType(TimeResolution.MILLIS, null),
                Map.of(
                        LocalDateTime.of(2026, 1, 31, 10, 0), "2026-01-31 10%3A00%3A00",
                        LocalDateTime.of(1969, 1, 31, 10, 0, 1, 500_000_000), "1969-01-31 10%3A00%3A01.5"));
    }

    @Test
    void aValueThatAReaderWouldAlterIsRefused() {
        assertRefused(ScalarType.STRING, "", "the value '', which other readers take for null");
        assertRefused(ScalarType.STRING, "__HIVE_DEFAULT_PARTITION__", "other readers take for null");
        assertRefused(ScalarType.STRING, "é".repeat(127), "longer than 255 bytes");

        assertRefused(ScalarType.DATE, LocalDate.of(10_000, 1, 1), "outside the years 1 to 9999");
        assertThat(root).isEmptyDirectory();
    }

    @Test
    void textThatIsNotUtf8IsRefused() {
        TensorSchema schema = schema(ScalarType.STRING);
        ColumnData[] columns = {Constants.of(ScalarType.INT64, 1), Constants.of(ScalarType.BINARY, new byte[] {-1})};

        assertThatThrownBy(
                        () -> new DirectWrite(root, schema, "partition-by=k").write(Batches.of(schema, columns, 1, 0)))
                .hasMessageContaining("Partition key 'k' has a value in row 0 of a batch that is no valid string");
    }

    @Test
    void interleavedKeysThatFitTheMemoryGetOneFileEach() throws Exception {
        write(new DirectWrite(root, Rows.SCHEMA, "partition-by=k", "max-open-files=2"), 5_000, 50, 2, 96 << 20);

        assertThat(new Folder(root).footers())
                .hasSize(50)
                .allMatch(footer -> footer.rowGroups().size() == 1);
    }

    @Test
    void moreKeysThanFilesAndMemoryStillGetFarFewerFilesThanOneForEachBatch() throws Exception {
        write(
                new DirectWrite(root, Rows.SCHEMA, "partition-by=k", "max-open-files=3", "writer-memory=4mb"),
                40_000,
                20,
                3,
                4 << 20);

        // 10 MB of rows pass through 3 MB, where a file for each batch and key would be 8,000.
        assertThat(new Folder(root).visible()).hasSizeBetween(20, 100);
    }

    @Test
    void fewKeysKeepTheirFilesOpenAndFillTheirRowGroups() throws Exception {
        write(new DirectWrite(root, Rows.SCHEMA, "partition-by=k", "row-group-size=264000b"), 9_000, 3, 3, 1 << 20);

        // A row takes 8 + 256 bytes without its key.
        assertThat(new Folder(root).footers())
                .hasSize(3)
                .allSatisfy(footer -> assertThat(footer.rowGroups())
                        .extracting(RowGroupInfo::rows)
                        .containsExactly(1000L, 1000L, 1000L));
    }

    @Test
    void keysThatComeOneAfterAnotherDoNotCrowdEachOtherOut() throws Exception {
        TensorBatch[] batches = new TensorBatch[40 * 12];
        TensorBatch rows = Rows.batch(0, 100, 1);
        for (int i = 0; i < batches.length; i++) {
            ColumnData key = Constants.repeat(Constants.of(ScalarType.INT32, i / 12), 100);
            batches[i] = Batches.of(
                    Rows.SCHEMA, new ColumnData[] {Batches.column(rows, 0), key, Batches.column(rows, 2)}, 100, 0);
        }

        new DirectWrite(
                        root,
                        Rows.SCHEMA,
                        "partition-by=k",
                        "row-group-size=264000b",
                        "writer-memory=1500kb",
                        "max-open-files=4")
                .write(batches);

        assertThat(new Folder(root)
                        .footers().stream()
                                .flatMap(footer -> footer.rowGroups().stream())
                                .map(RowGroupInfo::rows))
                .hasSize(80)
                .containsOnly(1000L, 200L);
    }

    @Test
    void randomKeysSizesAndLimitsLoseNoRowAndKeepEachPartitionsOrder() throws Exception {
        Random random = new Random(1);
        for (int round = 0; round < 6; round++) {
            Path folder = root.resolve("round" + round);
            int keys = 1 + random.nextInt(12);
            TensorBatch all = Rows.batch(0, 5000, keys);
            List<TensorBatch> batches = new ArrayList<>();
            for (int done = 0;
                    done < all.rowCount();
                    done += batches.get(batches.size() - 1).rowCount()) {
                batches.add(all.slice(done, Math.min(all.rowCount() - done, random.nextInt(1 << random.nextInt(12))))
                        .withEpoch(done % 3));
            }
            new DirectWrite(
                            folder,
                            Rows.SCHEMA,
                            "partition-by=k",
                            "writer-memory=1mb",
                            "max-open-files=" + (1 + random.nextInt(4)),
                            "row-group-size=" + (16 << random.nextInt(7)) + "kb",
                            "file-size=" + (64 << random.nextInt(5)) + "kb")
                    .write(batches.toArray(TensorBatch[]::new));

            assertPartitioned(folder, 5000, keys);
        }
    }

    private void write(DirectWrite write, int rows, int keys, int mostOpen, long mostHeld) throws Exception {
        WriteSpec spec = write.spec();
        try (DatasetWriter<TensorBatch> writer = write.writer(spec)) {
            for (int from = 0; from < rows; from += 100) {
                writer.write(Rows.batch(from, from + 100, keys), null);
                assertThat(write.metric("openFiles")).isLessThanOrEqualTo(mostOpen);
                assertThat(write.metric("bufferedBytes")).isLessThanOrEqualTo(mostHeld);
            }
            DirectWrite.finish(spec, writer.prepareCommit().iterator().next());
        }
        assertPartitioned(root, rows, keys);
    }

    private static void assertPartitioned(Path folder, int rows, int keys) {
        long[] next = LongStream.range(0, keys).toArray();
        new Folder(folder)
                .read(batch -> batch.forEach(row -> {
                    int key = row.getInt("k");
                    assertThat(row.getLong("id")).isEqualTo(next[key]);
                    assertThat(row.tensor("v").floats().mismatch(FloatBuffer.wrap(Rows.tensor(next[key]))))
                            .isEqualTo(-1);
                    next[key] += keys;
                }));
        assertThat(LongStream.of(next)).allMatch(id -> id >= rows && id < rows + keys);
    }

    private void assertRoundTrip(ColumnType type, Map<?, String> folders) throws Exception {
        Folder out = new Folder(Files.createTempDirectory(root, "keys"));
        List<?> values = new ArrayList<>(folders.keySet());
        TensorBatchBuilder batch = TensorBatch.builder(schema(type));
        for (int id = 0; id < 2 * values.size(); id++) {
            batch.addRow(id, values.get(id % values.size()));
        }
        new DirectWrite(out.root(), schema(type), "partition-by=k").write(batch.build());

        assertThat(out.all().stream().map(path -> path.substring("k=".length(), path.indexOf('/'))))
                .containsExactlyInAnyOrderElementsOf(folders.values());
        assertThat(out.ids()).hasSize(2 * values.size());
        out.read(read -> {
            assertThat(read.schema()).isEqualTo(schema(type));
            read.forEach(
                    row -> assertThat(row.get("k")).isEqualTo(values.get((int) row.getLong("id") % values.size())));
        });
    }

    private void assertRefused(ColumnType type, Object value, String message) {
        TensorBatch batch = TensorBatch.builder(schema(type)).addRow(1, value).build();

        assertThatThrownBy(() -> new DirectWrite(root, schema(type), "partition-by=k").write(batch))
                .hasMessageContainingAll("Partition key 'k'", message);
    }

    private static TensorSchema schema(ColumnType key) {
        return TensorSchema.of().with("id", ScalarType.INT64).with("k", key);
    }
}
