package io.millrace.splits.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.fixtures.Ids;
import io.millrace.serializers.fixtures.ParquetFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlannerTest {
    @TempDir
    Path root;

    @Test
    void rowGroupsAreNumberedThroughTheFilesInOrderOfPath() {
        ParquetFiles.ids(root.resolve("c"), 0, 4, 10);
        ParquetFiles.ids(root.resolve("b"), 0, 0, 10);
        ParquetFiles.ids(root.resolve("a"), 0, 25, 10);
        assertThat(Planner.plan(spec(true, ""), 1 << 20))
                .extracting(PlannedFile::firstGroup, PlannedFile::groupRows)
                .containsExactly(tuple(0, new long[] {10, 10, 5}), tuple(3, new long[] {}), tuple(3, new long[] {4}));
    }

    @Test
    void theShuffledOrderDoesNotDependOnTheOrderOfTheListing() {
        Stream.of("a", "b", "c").forEach(name -> ParquetFiles.ids(root.resolve(name), 0, 8, 2));
        assertThat(splits(spec(true, "c", "b", "a")))
                .hasSize(36)
                .isEqualTo(splits(spec(true, "a", "b", "c")))
                .isEqualTo(splits(spec(true, "")));
    }

    @Test
    void anExtraColumnIsRefusedOnlyWhenAllColumnsWereAskedFor() {
        Path file = ParquetFiles.idsWithPayload(root.resolve("a"), 0, 1, 1, 1);
        assertThatThrownBy(() -> splits(spec(true, ""))).hasMessageContaining(file + " has the column 'payload'");
        assertThat(splits(spec(false, ""))).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"optional int64 other;", "optional float id;"})
    void aFileThatDoesNotFitTheSchemaIsRefusedByName(String fields) {
        ParquetFiles.ids(root.resolve("a"), 0, 1, 1);
        Path odd = ParquetFiles.write(root.resolve("b"), fields, 1, 1, (row, i) -> {});
        assertThatThrownBy(() -> splits(spec(false, "")))
                .isInstanceOf(DatasetException.class)
                .hasMessageContainingAll(odd.toString(), "'id'");
    }

    @Test
    void ofSeveralBadFilesTheFirstIsNamed() throws IOException {
        for (int i = 10; i < 50; i++) {
            Files.writeString(root.resolve("f" + i), "not Parquet at all");
        }
        assertThatThrownBy(() -> splits(spec(true, "")))
                .isInstanceOf(DatasetException.class)
                .hasMessageContaining(root + "/f10");
    }

    private ReadSpec spec(boolean allColumns, String... names) {
        return new ReadSpec(Stream.of(names).map(name -> root + "/" + name).toList(), Ids.SCHEMA, allColumns, 3, 0L);
    }

    private static List<RowSplit> splits(ReadSpec spec) {
        return Plans.drain(new EpochPlan(spec, PlanProgress.start(Planner.plan(spec, 1 << 20))));
    }
}
