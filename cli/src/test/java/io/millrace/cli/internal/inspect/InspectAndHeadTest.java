package io.millrace.cli.internal.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.cli.internal.Run;
import io.millrace.serializers.fixtures.ParquetFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InspectAndHeadTest {
    @TempDir
    Path folder;

    @BeforeEach
    void writeData() {
        ParquetFiles.write(
                folder.resolve("a.parquet"),
                "required int64 id; repeated float v; optional binary note (STRING);",
                250,
                100,
                (row, i) -> {
                    row.add("id", (long) i);
                    IntStream.range(0, 6).forEach(k -> row.add("v", (float) (i + k)));
                    if (i == 1) {
                        row.add("note", "two\nlines\u001b[2J");
                    }
                });
    }

    @Test
    void inspectCountsRowsGroupsAndSteps() throws IOException {
        JsonNode report = Run.of("inspect", folder, "--json", "--batch-size", 32, "--shape", "v=2x3")
                .json();

        assertThat(report.at("/columns/1")).hasToString("{\"name\":\"v\",\"type\":\"float32[2x3]\",\"shape\":[2,3]}");
        assertThat(report.get("rows").asInt()).isEqualTo(250);
        assertThat(report.get("row_groups").asInt()).isEqualTo(3);
        assertThat(report.get("row_group_rows")).hasToString("{\"max\":100,\"median\":100,\"min\":50}");
        assertThat(report.get("steps_per_epoch").asInt()).isEqualTo(8);
        assertThat(report.get("advice")).isEmpty();
        assertThat(Run.of("inspect", folder, "--batch-size", 32, "--last-batch", "drop")
                        .text())
                .contains("7 at batch size 32");
    }

    @Test
    void inspectAdvisesOnListsThatLookDenseAndOnGroupsThatFillTheShuffle() {
        assertThat(Run.of("inspect", folder, "--shuffle-memory", "2kb").text())
                .contains("--shape v=6", "raise --shuffle-memory");
    }

    @Test
    void headShortensLongValuesAndSpellsOutControlCharacters() {
        assertThat(Run.of("head", folder, "-n", 2).text()).isEqualTo("""
                id  v                       note
                0   [0.0, 1.0, 2.0, …] (6)  null
                1   [1.0, 2.0, 3.0, …] (6)  two\\nlines\\x1b[2J
                """);
    }

    @Test
    void headShowsAllRowsOfAShortDataset() {
        assertThat(Run.of("head", folder, "--rows", 1000).text()).hasLineCount(251);
    }
}
