package io.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.fixtures.Ids;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.serializers.internal.binding.ColumnSpec;
import io.millrace.serializers.internal.binding.Provenance;
import io.millrace.serializers.internal.io.ReadCounters;
import io.millrace.source.internal.ReadOptions;
import io.millrace.source.internal.ReadSpecs;
import io.millrace.source.internal.StepOptions;
import io.millrace.source.internal.reader.RangeDecoder;
import io.millrace.splits.internal.discovery.Notices;
import io.millrace.splits.internal.plan.DatasetRead;
import io.millrace.splits.internal.plan.Planner;
import io.millrace.tensors.LastBatch;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorBatch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.flink.configuration.Configuration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Columns that say where a row is stored, and reads of no column at all. An id tells its own file and row. */
class ProvenanceTest {
    private static final int FILE_ROWS = 3000;
    private static final int GROUP_ROWS = 700;
    private static final List<ColumnSpec> PLACED = List.of(
            ColumnSpec.of("row", Provenance.ROW_NUMBER),
            ColumnSpec.of("id", ScalarType.INT64),
            ColumnSpec.of("file", Provenance.FILE),
            ColumnSpec.of("group", Provenance.ROW_GROUP));

    @TempDir
    static Path root;

    @BeforeAll
    static void write() {
        for (int part = 0; part < 2; part++) {
            long firstId = (long) part * FILE_ROWS;
            ParquetFiles.write(
                    fileOf(firstId),
                    "required int64 id; required int32 k;",
                    FILE_ROWS,
                    writer -> writer.withRowGroupRowCountLimit(GROUP_ROWS)
                            .withPageRowCountLimit(50)
                            .withDictionaryEncoding(false),
                    (row, i) -> row.append("id", firstId + i).append("k", i % 10));
        }
    }

    private static Path fileOf(long id) {
        return root.resolve("part=" + id / FILE_ROWS + "/f.parquet");
    }

    @ParameterizedTest
    @CsvSource({
        "TRUE, 6000",
        "k = 3, 600",
        "id BETWEEN 1010 AND 3333, 2324",
        "id = 120 OR id = 610 OR id > 5990, 11",
        "part = 1 AND k < 5, 1500"
    })
    void eachRowKnowsItsPlaceAndRowsAreCountedWithoutColumns(String filter, int count) {
        Supplier<DirectRead> read = () -> new DirectRead(root).where(filter);

        assertPlaced(read.get().returning(dataset -> PLACED).batches(), count);
        assertPlaced(shuffled(read.get()).returning(dataset -> PLACED).steps(), count);
        assertThat(rowsOf(read.get().returning(dataset -> List.of()).batches())).isEqualTo(count);
        assertThat(rowsOf(shuffled(read.get()).returning(dataset -> List.of()).steps()))
                .isEqualTo(count);
    }

    @Test
    void aSplitThatIsRestoredGoesOnCounting() {
        DirectRead read = new DirectRead(root).where("k = 3").returning(dataset -> PLACED);
        try (RangeDecoder decoder = new RangeDecoder(read.resolve(), new Configuration(), new ReadCounters())) {
            assertPlaced(List.of(decoder.read(read.splits().get(6).at(333)).batch()), 37);
        }
    }

    @Test
    void theRowsOfAMixKnowTheirFiles() {
        List<TensorBatch> batches = shuffled(new DirectRead(fileOf(0), fileOf(FILE_ROWS)))
                .with(StepOptions.WEIGHTS, List.of("1", "1"))
                .returning(dataset -> PLACED)
                .steps();

        assertPlaced(batches, 2 * FILE_ROWS);
    }

    @Test
    void aWindowHasThePlaceOfEachOfItsRows() {
        Supplier<DirectRead> read = () -> shuffled(new DirectRead(fileOf(0)))
                .where("k <> 0")
                .with(StepOptions.WINDOW_LENGTH, 3)
                .with(StepOptions.WINDOW_TIME, "id");

        List<Map<String, Object>> windows =
                Steps.rows(read.get().returning(dataset -> PLACED).steps());

        assertThat(windows).hasSize(2700 - 2).allSatisfy(window -> {
            assertThat(window.get("row")).isEqualTo(window.get("id"));
            assertThat((List<?>) window.get("file")).hasSize(3);
        });
        assertThat(rowsOf(read.get().returning(dataset -> List.of()).steps())).isEqualTo(2700 - 2);
    }

    @Test
    void aFilterTestsTheDatasetsColumnAndNotTheReadersOfThatName() {
        DirectRead read = new DirectRead(root)
                .where("id IN (3001, 3702) AND part = 1")
                .returning(dataset -> List.of(
                        ColumnSpec.of("id", Provenance.ROW_NUMBER),
                        ColumnSpec.of("part", Provenance.ROW_GROUP),
                        ColumnSpec.of("k", Provenance.FILE)));
        String file = fileOf(3001).toString();

        assertThat(Steps.rows(read.batches()))
                .containsExactly(Map.of("id", 1L, "part", 0, "k", file), Map.of("id", 702L, "part", 1, "k", file));
    }

    @Test
    void aDeclaredSchemaDoesNotLookForThemInTheFiles() {
        DatasetRead read =
                ReadSpecs.resolve(List.of(root.toString()), new Configuration(), Ids.SCHEMA, Map.of(), Notices.toLog());

        assertThat(Planner.plan(read.withColumns(PLACED), 1 << 26, Notices.toLog()))
                .hasSize(2);
    }

    @Test
    void stateTellsThemFromStoredColumnsOfTheSameType() {
        DatasetRead stored = new DirectRead(root).columns("id").resolve();
        DatasetRead placed = stored.withColumns(List.of(ColumnSpec.of("id", Provenance.ROW_NUMBER)));

        assertThatThrownBy(() -> placed.spec().checkResumableFrom(stored.spec()))
                .hasMessageContaining("the origin of the column 'id' was not set and is ROW_NUMBER");
        assertThat(placed.withColumns(stored.rows().columns()).spec()).isEqualTo(stored.spec());
    }

    @Test
    void countingReadsNoPageWhereStatisticsTell() {
        DirectRead all = new DirectRead(root).returning(dataset -> List.of());
        DirectRead proven = new DirectRead(root).where("id >= 0 AND k < 10").returning(dataset -> List.of());
        DirectRead planned = shuffled(new DirectRead(root)).where("k = 3").returning(dataset -> List.of());
        List.of(all.batches(), proven.batches(), planned.steps())
                .forEach(batches ->
                        assertThat(batches).allMatch(batch -> batch.schema().size() == 0));

        assertThat(all.counters.bytes()).as("metadata").isLessThan(4000);
        assertThat(proven.counters.bytes()).isEqualTo(all.counters.bytes());
        assertThat(planned.counters.bytes()).as("once the rows are counted").isZero();
    }

    @ParameterizedTest
    @CsvSource({"KEEP, 1", "PAD, 7", "DROP, 3", "KEEP, 7"})
    void stepsWithoutColumnsHaveTheSizesOfThoseWith(LastBatch last, int ranks) {
        Supplier<DirectRead> read = () -> shuffled(new DirectRead(root))
                .where("id < 1795")
                .with(ReadOptions.EPOCHS, 2)
                .with(ReadOptions.LAST_BATCH, last)
                .with(StepOptions.WORLD_SIZE, ranks);

        assertThat(outline(read.get().returning(dataset -> List.of()).steps()))
                .isEqualTo(outline(read.get().steps()));
    }

    private static List<List<Number>> outline(List<TensorBatch> batches) {
        return batches.stream()
                .map(batch -> List.<Number>of(
                        batch.epoch(),
                        batch.step(),
                        batch.rank(),
                        batch.rowCount(),
                        Steps.rows(List.of(batch)).size()))
                .toList();
    }

    private static DirectRead shuffled(DirectRead read) {
        return read.with(ReadOptions.SHUFFLE, true)
                .with(ReadOptions.SHUFFLE_MEMORY, Steps.kb(64))
                .with(ReadOptions.BATCH_SIZE, 64);
    }

    private static int rowsOf(List<TensorBatch> batches) {
        return batches.stream().mapToInt(TensorBatch::rowCount).sum();
    }

    private static void assertPlaced(List<TensorBatch> batches, int count) {
        List<Map<String, Object>> rows = Steps.rows(batches);
        assertThat(rows).hasSize(count);
        for (Map<String, Object> row : rows) {
            long id = Steps.idOf(row);
            long number = id % FILE_ROWS;
            assertThat(row)
                    .isEqualTo(Map.of(
                            "id", id, "row", number, "group", (int) (number / GROUP_ROWS), "file", "" + fileOf(id)));
        }
    }
}
