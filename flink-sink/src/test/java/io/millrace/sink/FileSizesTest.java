package io.millrace.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.serializers.internal.footer.RowGroupInfo;
import io.millrace.sink.internal.WriteSpec;
import io.millrace.sink.internal.writer.DatasetWriter;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.layout.Batches;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileSizesTest {
    @TempDir
    Path root;

    @ParameterizedTest
    @ValueSource(ints = {32, 500})
    void filesHaveTheirSizeEvenIfOneBatchFillsMany(int kilobytes) throws Exception {
        new DirectWrite(root, Rows.SCHEMA, "file-size=" + kilobytes + "kb").write(Rows.batch(0, kilobytes * 20L, 1));

        List<Long> sizes = sizes();
        assertThat(sizes.subList(0, sizes.size() - 1))
                .hasSizeGreaterThan(3)
                .allMatch(size -> Math.abs(size / 1024.0 / kilobytes - 1) < 0.15, "near the size");
        assertThat(new Folder(root).ids()).isEqualTo(Rows.ids(0, kilobytes * 20L));
    }

    @Test
    void aFilesSizeCountsStoredBytes() throws Exception {
        TensorBatch repeated = Rows.batch(0, 1, 1).take(new int[20_000]);

        new DirectWrite(root, Rows.SCHEMA, "file-size=1mb", "compression=zstd").write(repeated);

        assertThat(new Folder(root).footers())
                .singleElement()
                .matches(footer -> footer.rowGroups().size() == 1);
    }

    @Test
    void aFileEndsWithAWholeRowGroupRatherThanATinyOne() throws Exception {
        // A row takes 8 + 4 + 256 bytes, so that three row groups leave room for a fifth of a fourth.
        new DirectWrite(root, Rows.SCHEMA, "row-group-size=268000b", "file-size=850000b").write(Rows.batch(0, 9000, 1));

        assertThat(new Folder(root).footers())
                .hasSize(3)
                .allSatisfy(footer -> assertThat(footer.rowGroups())
                        .extracting(RowGroupInfo::rows)
                        .containsExactly(1000L, 1000L, 1000L));
    }

    @Test
    void rowGroupsEndEarlyWhereMemoryIsShortAndMetricsSayWhatWasWritten() throws Exception {
        DirectWrite write = new DirectWrite(root, Rows.SCHEMA, "writer-memory=1mb");
        WriteSpec spec = write.spec();
        try (DatasetWriter<TensorBatch> writer = write.writer(spec)) {
            for (int from = 0; from < 12_000; from += 1000) {
                writer.write(Rows.batch(from, from + 1000, 1), null);
                assertThat(write.metric("bufferedBytes")).isBetween(1L, 1L << 20);
                assertThat(write.metric("openFiles")).isOne();
            }
            DirectWrite.finish(spec, writer.prepareCommit().iterator().next());
        }

        assertThat(new Folder(root).footers().get(0).rowGroups()).hasSizeBetween(4, 10);
        assertThat(List.of("numRowsOut", "numRecordsSend", "numBytesSend", "numFilesOut", "openFiles"))
                .map(write::metric)
                .containsExactly(12_000L, 12_000L, sizes().get(0), 1L, 0L);
    }

    @Test
    void overTwoGibibytesOfOneColumnInARowGroupAreReadBackRight() throws Exception {
        int cellBytes = 1 << 18;
        int rows = 8_400;
        TensorSchema schema = TensorSchema.of().with("cell", ScalarType.BINARY);
        DirectWrite write = new DirectWrite(root, schema, "row-group-size=3gb", "compression=zstd");
        WriteSpec spec = write.spec();
        byte[] cell = new byte[cellBytes];
        try (DatasetWriter<TensorBatch> writer = write.writer(spec)) {
            for (int row = 0; row < rows; row++) {
                ColumnData[] column = {
                    new BytesData(
                            new int[] {0, cellBytes}, mark(cell, row).array().clone(), null, 0, 1)
                };
                writer.write(Batches.of(schema, column, 1, 0), null);
            }
            DirectWrite.finish(spec, writer.prepareCommit().iterator().next());
        }

        assertThat((long) rows * cellBytes).isGreaterThan(1L << 31);
        assertThat(new Folder(root).footers())
                .singleElement()
                .matches(footer -> footer.rowGroups().size() == 1);
        AtomicInteger next = new AtomicInteger();
        new Folder(root)
                .read(batch -> batch.forEach(
                        row -> assertThat(mark(cell, next.getAndIncrement()).mismatch(row.getBytes("cell")))
                                .isEqualTo(-1)));
        assertThat(next).hasValue(rows);
    }

    private static ByteBuffer mark(byte[] cell, int row) {
        return ByteBuffer.wrap(cell).putInt(0, row).putInt(cell.length - 4, ~row);
    }

    private List<Long> sizes() {
        return new Folder(root)
                .visible().stream()
                        .map(name -> root.resolve(name).toFile().length())
                        .toList();
    }
}
