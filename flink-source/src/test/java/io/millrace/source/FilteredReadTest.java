package io.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.fixtures.Ids;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.serializers.internal.footer.ChunkInfo;
import io.millrace.source.internal.ReadOptions;
import io.millrace.splits.internal.discovery.ListedFile;
import io.millrace.tensors.Filter;
import io.millrace.tensors.internal.layout.Batches;
import io.millrace.tensors.internal.layout.Layouts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilteredReadTest {
    @TempDir
    Path root;

    @Test
    void keepingOneRowGroupInAHundredReadsUnderThreePercentOfTheBytes() throws Exception {
        Path file = ParquetFiles.idsWithPayload(root.resolve("a"), 0, 100_000, 1000, 20);

        assertThat(bytesToRead(
                        TensorSource.builder(file.toString()).where("id BETWEEN 42000 AND 42999"),
                        Ids.range(42_000, 43_000)))
                .isBetween(Files.size(file) / 200, Files.size(file) * 3 / 100);
        assertThat(bytesToRead(TensorSource.builder(file.toString()), Ids.range(0, 100_000)))
                .isGreaterThan(Files.size(file) * 9 / 10);
    }

    @Test
    void thatHoldsWhereTheFooterIsMostOfTheFile() throws Exception {
        String fields = IntStream.range(0, 50)
                .mapToObj(i -> "optional int32 c" + i + ";")
                .collect(Collectors.joining());
        Path file = ParquetFiles.write(
                root.resolve("a"), "required int64 id;" + fields, 1000, 10, (row, i) -> row.add("id", (long) i));

        assertThat(bytesToRead(TensorSource.builder(file.toString()).where("id < 10"), Ids.range(0, 10)))
                .isLessThan(Files.size(file) * 3 / 100);
    }

    @Test
    void anOffsetIndexThatMisplacesAListsRowsIsRefused() throws Exception {
        Path file = ParquetFiles.write(
                root.resolve("a"),
                "required int64 id; repeated int32 v;",
                10_000,
                writer -> writer.withPageRowCountLimit(1000),
                (row, i) -> row.append("id", (long) i).append("v", i));
        byte[] bytes = Files.readAllBytes(file);
        ChunkInfo.Extent index = new ListedFile(new org.apache.flink.core.fs.Path(file.toUri()), bytes.length, 0)
                .readFooter(1 << 20)
                .rowGroups()
                .get(0)
                .chunks()
                .get(1)
                .offsetIndex();
        // The index ends with the last page's first row, in three bytes, and two that close structs.
        bytes[(int) index.start() + index.length() - 5] ^= 2;
        Files.write(file, bytes);

        assertThatThrownBy(new DirectRead(root).where("id = 9500")::ids)
                .hasMessageContaining("its page index disagrees with its pages");
    }

    @Test
    void withAPageIndexKeepingAHundredthOfOneRowGroupReadsUnderThreePercent() throws Exception {
        Random random = new Random(1);
        Path file = ParquetFiles.write(
                root.resolve("a"),
                "required int64 id; repeated float v; required int32 few;",
                100_000,
                writer -> writer.withPageRowCountLimit(500).withDictionaryEncoding("v", false),
                (row, i) -> {
                    row.append("id", (long) i).append("few", random.nextInt(9));
                    random.doubles(10).forEach(value -> row.add("v", (float) value));
                });
        Filter filter = Filter.column("id").between(61_234, 62_233);

        assertThat(bytesToRead(TensorSource.builder(file.toString()).where(filter), Ids.range(61_234, 62_234)))
                .isLessThan(Files.size(file) * 3 / 100);
    }

    @Test
    void otherColumnsAreNotReadWhereNoRowIsKept() throws Exception {
        Path file = ParquetFiles.idsWithPayload(root.resolve("a"), 0, 1000, 100, 1000);

        assertThat(bytesToRead(
                        TensorSource.builder(file.toString()).where("id = 555").ignoreStatistics(), List.of(555L)))
                .isLessThan(Files.size(file) / 5);
    }

    @Test
    void aFewKeptRowsDoNotHoldOnToTheirNeighbours() {
        ParquetFiles.ids(root.resolve("a"), 0, 50_000, 50_000);

        assertThat(new DirectRead(root)
                        .where("id = 7")
                        .with(ReadOptions.IGNORE_STATISTICS, true)
                        .batches())
                .anyMatch(batch -> batch.rowCount() == 1)
                .allMatch(batch -> Layouts.retainedBytes(Batches.column(batch, 0)) < 100);
    }

    @Test
    void cellsOfRowsThatAreDroppedAreNeverDecoded() throws Exception {
        ParquetFiles.write(
                root.resolve("a"),
                "required int64 id; required binary n;",
                6,
                6,
                (row, i) -> row.append("id", (long) i).append("n", Binary.fromString(i % 2 == 0 ? "" + i : "broken")));
        TensorSourceBuilder builder =
                TensorSource.builder(root.toString()).columns("n").decode("n", new DecodeTest.Digits());

        assertThat(DirectRead.values(
                        DrivenEnumerator.readAll(builder.where("id IN (0, 2, 4, 5)")
                                .where("id < 5")
                                .build()),
                        "n"))
                .containsExactly(0, 2, 4);
    }

    @Test
    void aReaderThatFailsTwiceInOneFilteredSplitGivesEachRowOnce() throws Exception {
        ParquetFiles.idsWithPayload(root.resolve("a"), 0, 9000, 3000, 10_000);
        TensorSource source = TensorSource.builder(root.toString())
                .where("id >= 3100 AND id < 5900 AND HASH_SPLIT(id, 0, 0.7)")
                .build();
        List<Long> expected = Ids.of(DrivenEnumerator.readAll(source));
        List<SourceSplit> splits = new DrivenEnumerator(source).rest();
        List<Long> found = new ArrayList<>();

        assertThat(splits).hasSize(1);
        for (int failure = 0; failure < 2; failure++) {
            try (var reader = new DrivenReader<>(source, splits)) {
                reader.pollBatches(2);
                splits = reader.checkpoint();
                found.addAll(Ids.of(reader.emitted()));
                reader.pollBatches(1);
            }
        }
        try (var reader = new DrivenReader<>(source, splits)) {
            found.addAll(Ids.of(reader.pollToEnd()));
        }
        assertThat(found).isEqualTo(expected).doesNotHaveDuplicates().hasSizeBetween(1850, 2070);
    }

    @Test
    void theSeededOrderDoesNotDependOnWhatStatisticsPruneNorOnTheListing() {
        Stream.of(0, 1, 2).forEach(i -> ParquetFiles.ids(root.resolve("f" + i), 10 * i, 10, 2));
        UnaryOperator<DirectRead> shuffled = read -> read.with(ReadOptions.SHUFFLE_ROW_GROUPS, true)
                .with(ReadOptions.EPOCHS, 3)
                .where("id NOT BETWEEN 6 AND 13");

        assertThat(shuffled.apply(new DirectRead(root.resolve("f2"), root.resolve("f1"), root.resolve("f0")))
                        .ids())
                .hasSize(66)
                .isEqualTo(shuffled.apply(new DirectRead(root))
                        .with(ReadOptions.IGNORE_STATISTICS, true)
                        .ids());
    }

    private static long bytesToRead(TensorSourceBuilder builder, List<Long> expected) throws Exception {
        TensorSource source = builder.build();
        try (var reader = new DrivenReader<>(source, new DrivenEnumerator(source).rest())) {
            assertThat(Ids.of(reader.pollToEnd())).isEqualTo(expected);
            return reader.context
                    .metricGroup()
                    .getIOMetricGroup()
                    .getNumBytesInCounter()
                    .getCount();
        }
    }
}
