package io.millrace.cli.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.cli.internal.Run;
import io.millrace.cli.internal.inspect.DatasetLayout;
import io.millrace.serializers.fixtures.Ids;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.splits.internal.plan.RowCount;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BenchCommandTest {
    private static final OptionalInt UNPLANNED = OptionalInt.empty();

    @TempDir
    Path folder;

    @Test
    void aPassCountsEachRealRowOnceAndTheBytesThatTheSourceRead() throws IOException {
        ParquetFiles.idsWithPayload(folder.resolve("a.parquet"), 0, 1_000, 100, 1_000);

        JsonNode report = Run.of("bench", folder, "--json", "--passes", 2, "--shuffle", "--last-batch", "pad")
                .json();

        assertThat(report.get("rows").asLong()).isEqualTo(1_000);
        assertThat(report.get("id_sum").asLong()).isEqualTo(499_500);
        assertThat(report.get("pass_rows_per_second")).hasSize(2);
        assertThat(report.get("bytes_read").asLong()).isBetween(1_000_000L, 1_300_000L);
        assertThat(report.get("advice").asText()).contains("limits the rate");
        assertThat(report.get("first_batch_seconds").asDouble()).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--shuffle-memory 64kb", "--shuffle-memory 256kb --world-size 4 --rank 1"})
    void theShuffleQualityIsThatOfTheBatchesThatExportWrites(String more) throws IOException {
        ParquetFiles.idsWithPayload(folder.resolve("a.parquet"), 0, 6_400, 100, 100);
        String flags = "--shuffle --batch-size 32 " + more;

        JsonNode quality = Run.withFlags(flags, "bench", folder, "--json", "--passes", 1)
                .json()
                .get("shuffle_quality");

        double exported = Run.withFlags(flags, "export", folder, "-").batches().stream()
                .mapToLong(batch ->
                        Ids.of(batch).stream().map(id -> id / 100).distinct().count())
                .average()
                .orElseThrow();
        assertThat(quality.get("row_groups_per_batch").asDouble()).isCloseTo(exported, withinPercentage(10));
        // 64 * (1 - C(6300, 32) / C(6400, 32))
        assertThat(quality.get("perfect").asDouble()).isCloseTo(25.38, within(0.06));
    }

    @Test
    void aRankCountsItsOwnRowsAndWhatAllRanksDrop() throws IOException {
        ParquetFiles.ids(folder.resolve("a.parquet"), 0, 307, 100);

        JsonNode report = Run.withFlags(
                        "--world-size 3 --rank 2 --batch-size 10 --last-batch drop --epochs 2 --json --passes 1",
                        "bench",
                        folder)
                .json();

        assertThat(report.get("rows").asInt()).isEqualTo(200);
        assertThat(report.get("dropped_rows").asInt()).isEqualTo(14);
        assertThat(report.has("shuffle_quality")).isFalse();
    }

    @Test
    void theShuffleBufferCanBeMeasuredButHasNoSteps() throws IOException {
        ParquetFiles.ids(folder.resolve("a.parquet"), 0, 1_000, 100);

        Run run = Run.withFlags("--shuffle-buffer --seed 1 --json --passes 1", "bench", folder);

        assertThat(run.json().get("id_sum").asLong()).isEqualTo(499_500);
        assertThat(run.json().has("shuffle_quality")).isFalse();
        assertThat(run.messages()).isEmpty();
        assertThat(Run.withFlags("--shuffle-buffer --world-size 2", "bench", folder)
                        .refusal())
                .contains("--shuffle-buffer has no planned steps");
        assertThat(Run.withFlags("--shuffle-buffer --shuffle-memory 1000gb", "bench", folder)
                        .refusal())
                .contains("shuffle-memory");
    }

    @Test
    void aRunWithoutStepsIsNotMeasured() {
        ParquetFiles.ids(folder.resolve("a.parquet"), 0, 10, 10);

        assertThat(Run.of("bench", folder, "--start-step", 1).refusal()).contains("no step to measure");
    }

    @Test
    void withoutAnIdColumnThereIsNoSum() {
        ParquetFiles.idsWithPayload(folder.resolve("a.parquet"), 0, 10, 10, 1);

        assertThat(Run.of("bench", folder, "--passes", 1, "--columns", "payload")
                        .text())
                .contains("10 rows")
                .doesNotContain("id sum");
    }

    @Test
    void theVerdictNamesTheLargestShareAndARemedyThatApplies() {
        DatasetLayout.Group gzip = new DatasetLayout.Group(1, 1, 1, Set.of("gzip"), Map.of());
        DatasetLayout many = layout(Collections.nCopies(9, gzip));

        assertThat(new TimeSpent(0, 5, 3, 2).verdict(4, 4, 0.5, many, UNPLANNED, true))
                .startsWith("Storage")
                .contains("raise --parallelism");
        assertThat(new TimeSpent(0, 3, 5, 2).verdict(4, 4, 0.5, many, UNPLANNED, true))
                .startsWith("Decoding")
                .contains("zstd", "more cores");
        assertThat(new TimeSpent(0, 2, 3, 5).verdict(2, 4, 0.5, many, UNPLANNED, true))
                .startsWith("The consumer")
                .contains("--shuffle-memory", "raise --parallelism");
        assertThat(new TimeSpent(0, 3, 5, 2).verdict(2, 4, 0.5, layout(List.of(gzip)), UNPLANNED, false))
                .contains("write more row groups");
        assertThat(new TimeSpent(0, 3, 5, 2).verdict(2, 4, 0.5, many, OptionalInt.of(1), false))
                .contains("lower --shuffle-memory, since 1 window");
        assertThat(new TimeSpent(0, 3, 5, 2).verdict(2, 4, 0.5, layout(List.of(gzip)), OptionalInt.of(4), false))
                .contains("raise --parallelism");
    }

    @Test
    void onFullCoresStorageIsNotBlamed() {
        assertThat(new TimeSpent(0, 5, 2, 3).verdict(16, 2, 0.97, layout(List.of()), UNPLANNED, true))
                .startsWith("Decoding")
                .contains("more cores");
    }

    @Test
    void theRateIsTheMedianOfTheWarmPassesAndOnlyIfTheyAgree() {
        List<Tally.Pass> passes = Stream.of(100.0, 4.0, 1.0, 2.0)
                .map(seconds -> new Tally.Pass(400, 7, seconds, 0, 0))
                .toList();

        assertThat(Tally.warmRate(passes, true)).isEqualTo(200);
        assertThatThrownBy(() -> Tally.warmRate(List.of(passes.get(0), new Tally.Pass(400, 8, 1, 0, 0)), true))
                .hasMessageContaining("different rows");
    }

    private static DatasetLayout layout(List<DatasetLayout.Group> groups) {
        return new DatasetLayout(List.of(), new RowCount(0, true), groups, 0);
    }
}
