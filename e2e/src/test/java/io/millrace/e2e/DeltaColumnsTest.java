package io.millrace.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.millrace.serializers.internal.binding.ColumnSpec;
import io.millrace.serializers.internal.binding.Provenance;
import io.millrace.serializers.internal.io.ReadCounters;
import io.millrace.source.internal.ReadOptions;
import io.millrace.source.internal.ReadSpecs;
import io.millrace.source.internal.StepReads;
import io.millrace.source.internal.reader.Fetched;
import io.millrace.source.internal.reader.RangeDecoder;
import io.millrace.source.internal.steps.LocalPlanning;
import io.millrace.source.internal.steps.StepDecoder;
import io.millrace.splits.internal.discovery.Notices;
import io.millrace.splits.internal.plan.DatasetRead;
import io.millrace.splits.internal.plan.EpochPlan;
import io.millrace.splits.internal.plan.PlanProgress;
import io.millrace.splits.internal.plan.Planner;
import io.millrace.splits.internal.plan.RowSplit;
import io.millrace.splits.internal.steps.StepRead;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorRecord;
import io.millrace.tensors.TensorSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Delta tables that Spark wrote, read with other columns than their logs give. */
class DeltaColumnsTest {
    private static final Path CORPUS = Path.of("corpus").toAbsolutePath();
    private static final Notices NOTICES = Notices.toLog();

    @Test
    void deletedRowsKeepTheirNumbers(@TempDir Path loose) throws IOException {
        int live = Files.readAllLines(CORPUS.resolve("delta-deletion-vectors/rows.jsonl"))
                .size();
        List<String> table = table("delta-deletion-vectors");
        List<ColumnSpec> columns = List.of(
                ColumnSpec.of("id", ScalarType.INT64),
                ColumnSpec.of("file", Provenance.FILE),
                ColumnSpec.of("row", Provenance.ROW_NUMBER));
        DatasetRead read = ReadSpecs.resolve(table, new Configuration(), NOTICES);
        Map<String, List<TensorRecord>> stored = new HashMap<>();

        for (List<TensorRecord> rows : List.of(rowsOf(read.withColumns(columns)), shuffledRowsOf(table, columns))) {
            assertThat(rows).hasSize(live);
            for (TensorRecord row : rows) {
                String file = (String) row.get("file");
                if (!stored.containsKey(file)) {
                    Path copy = Files.copy(Path.of(file), loose.resolve(stored.size() + ".parquet"));
                    stored.put(file, rowsOf(ReadSpecs.resolve(List.of("" + copy), new Configuration(), NOTICES)));
                }
                assertThat(stored.get(file)
                                .get(((Long) row.get("row")).intValue())
                                .get("id"))
                        .isEqualTo(row.get("id"));
            }
        }
        assertThat(stored.values().stream().mapToInt(List::size).sum()).isGreaterThan(live);
        assertThat(rowsOf(read.withColumns(List.of()))).hasSize(live);
        assertThat(shuffledRowsOf(table, List.of())).hasSize(live);
    }

    @Test
    void aSchemaCanBeDeclaredInTheNamesOfATableThatMapsItsColumns() {
        TensorSchema declared = TensorSchema.of()
                .with("id", ScalarType.INT64)
                .with("event day", ScalarType.DATE)
                .with("user", StructType.of(new TensorField("full name", ScalarType.STRING)))
                .with("user.age", ScalarType.INT64);
        Configuration options = new Configuration().set(ReadOptions.WHERE, "id <> 2");

        DatasetRead read = ReadSpecs.resolve(table("delta-mapping-name"), options, declared, Map.of(), NOTICES);

        assertThat(read.tableVersion()).as("the version that the names are of").isNotNull();
        assertThat(rowsOf(read))
                .extracting(
                        row -> row.get("id"),
                        row -> row.get("event day"),
                        row -> row.get("user"),
                        row -> row.get("user.age"))
                .containsExactlyInAnyOrder(
                        tuple(1L, LocalDate.of(2024, 1, 1), Map.of("full name", "ann"), null),
                        tuple(3L, LocalDate.of(2024, 1, 2), Map.of("full name", "bo"), null),
                        tuple(4L, LocalDate.of(2024, 1, 2), Map.of("full name", "cy"), 41L));
    }

    private static List<String> table(String name) {
        return List.of(CORPUS.resolve(name).resolve("data").toString());
    }

    private static List<TensorRecord> rowsOf(DatasetRead read) {
        List<TensorRecord> rows = new ArrayList<>();
        EpochPlan plan = new EpochPlan(read.spec(), PlanProgress.start(Planner.plan(read, 1 << 26, NOTICES)));
        try (RangeDecoder decoder = new RangeDecoder(read, new Configuration(), new ReadCounters())) {
            for (RowSplit split = plan.next(); split != null; split = plan.next()) {
                while (split.currentRange() != null) {
                    Fetched fetched = decoder.read(split);
                    fetched.batch().forEach(rows::add);
                    split = fetched.after();
                }
            }
        }
        return rows;
    }

    private static List<TensorRecord> shuffledRowsOf(List<String> table, List<ColumnSpec> columns) {
        Configuration options = new Configuration().set(ReadOptions.SHUFFLE, true);
        StepRead read = StepReads.of(
                List.of(ReadSpecs.resolve(table, options, NOTICES).withColumns(columns)), options, NOTICES);
        List<TensorRecord> rows = new ArrayList<>();
        try (StepDecoder decoder = new StepDecoder(read, options, new ReadCounters())) {
            decoder.decodeAll(LocalPlanning.plan(read, options, NOTICES, new LocalPlanning.Progress() {}))
                    .forEachRemaining(batch -> batch.forEach(rows::add));
        }
        return rows;
    }
}
