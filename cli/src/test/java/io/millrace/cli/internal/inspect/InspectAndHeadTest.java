package io.millrace.cli.internal.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.cli.internal.Run;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.serializers.fixtures.RecordedFiles;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
    void aRecordedCodecIsShownAndNeedsNoOption() throws IOException {
        Path file = RecordedFiles.encoded(
                folder.resolve("b.parquet"),
                "png",
                RecordedFiles.rows(TensorType.of(ScalarType.UINT8, 1, 2), List.of(10, 30)));

        assertThat(Run.of("inspect", file).text())
                .containsPattern("c +uint8\\[1x2] +png")
                .doesNotContain("--decode");
        assertThat(Run.of("inspect", file, "--json").json().at("/columns/1/encoded_as"))
                .hasToString("[\"png\"]");
        assertThat(Run.of("head", file).text()).contains("10, 30");
    }

    @Test
    void inspectAdvisesOnListsThatLookDenseAndOnGroupsThatFillTheShuffle() {
        assertThat(Run.of("inspect", folder, "--shuffle-memory", "2kb").text())
                .contains("--shape v=6", "raise --shuffle-memory");
    }

    @Test
    void inspectCountsWhatAFilterLeavesAlsoWhereStatisticsDoNotTell() throws IOException {
        JsonNode report = Run.of("inspect", folder, "--json", "--where", "id >= 130", "--batch-size", 50)
                .json();

        assertThat(Stream.of("rows", "steps_per_epoch", "row_groups", "row_groups_pruned")
                        .map(key -> report.get(key).asInt()))
                .containsExactly(120, 3, 2, 1);
        assertThat(Run.of("inspect", folder, "--where", "id > 210").text())
                .containsPattern("Rows +39\n")
                .contains("1, besides 2 that the filter rules out");
    }

    @Test
    void aTerminalShowsTheCountingAndOnlyIfThereIsAny() {
        assertThat(Run.onScreen("inspect", folder, "--where", "id > 210").messages())
                .containsPattern("counting \\[[# ]+\\] +\\d+%");
        assertThat(Run.onScreen("inspect", folder, "--where", "id >= 100").messages())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "keep, 9, 0, 0, '9 at batch size 10 for each of 3 ranks'",
        "drop, 8, 10, 0, '8 at batch size 10 for each of 3 ranks, dropping 10 rows'",
        "pad, 9, 0, 20, '9 at batch size 10 for each of 3 ranks, adding 20 rows of padding'"
    })
    void inspectGivesTheStepsOfRanks(String last, int steps, int dropped, int added, String words) throws IOException {
        String flags = "--world-size 3 --batch-size 10 --last-batch " + last;
        JsonNode report = Run.withFlags(flags, "inspect", folder, "--json").json();

        assertThat(Stream.of("world_size", "steps_per_epoch", "dropped_rows_per_epoch", "padding_rows_per_epoch")
                        .map(key -> report.get(key).asInt()))
                .containsExactly(3, steps, dropped, added);
        assertThat(Run.withFlags(flags, "inspect", folder).text()).contains(words + "\n");
    }

    @Test
    void inspectSaysWhereAResumedRunBegins() throws IOException {
        String flags = "--batch-size 100 --epochs 2 --start-step 5";

        assertThat(Run.withFlags(flags, "inspect", folder).text())
                .containsPattern("First step +5, after 200 rows of epoch 1");
        assertThat(Run.withFlags(flags, "inspect", folder, "--json")
                        .json()
                        .get("first_step")
                        .asInt())
                .isEqualTo(5);
        assertThat(Run.of("inspect", folder).text()).doesNotContain("First step");
    }

    @ParameterizedTest
    @CsvSource({
        "--world-size 2048 --shuffle --shuffle-memory 2kb, for 2048 ranks",
        "--world-size 2 --shuffle-memory 2kb, a rank that is read alone reads nearly everything",
        "--last-batch drop, does not fill one step",
        "--window-length 251 --window-time id, No window fits",
        "--where id=1.5, No row passes the filter"
    })
    void inspectAdvisesOnStepsThatWouldDisappoint(String flags, String advice) {
        assertThat(Run.withFlags(flags, "inspect", folder).text()).contains(advice);
    }

    @Test
    void headEndsThoughItsRankNeverGetsARow() {
        assertThat(Run.withFlags("--epochs -1 --world-size 300 --rank 299", "head", folder)
                        .text())
                .hasLineCount(1);
    }

    @ParameterizedTest
    @CsvSource({"petastorm-arrays, 'm_uint16,transposed,zipped,points,words'", "petastorm-images, 'rgb,any_size'"})
    void withoutPetastormsMetadataInspectSaysHowToGetTheSameValues(String name, String columns) throws IOException {
        Path original;
        try (Stream<Path> files = Files.walk(Path.of("../e2e/corpus", name))) {
            original = files.filter(file -> file.getFileName().toString().matches("part-.*parquet"))
                    .sorted()
                    .findFirst()
                    .orElseThrow();
        }
        Path copy = Files.copy(original, folder.resolve("copy.parquet"));
        List<Object> command = new ArrayList<>(List.of("head", copy, "--columns", columns));
        Pattern.compile("(--decode) ([^\\s,.]+)")
                .matcher(Run.of("inspect", copy, "--columns", columns).text())
                .results()
                .forEach(advice -> command.addAll(List.of(advice.group(1), advice.group(2))));

        assertThat(command).hasSize(4 + 2 * columns.split(",").length);
        assertThat(Run.of(command.toArray()).text())
                .isEqualTo(Run.of("head", original, "--columns", columns).text());
    }

    @Test
    void aSkippedFileIsNamedOnceAndCounted() throws IOException {
        Files.writeString(folder.resolve("b.parquet"), "PAR1");
        Run run = Run.of("inspect", folder, "--json", "--skip-damaged-files");

        assertThat(run.json().get("files_skipped").asInt()).isOne();
        assertThat(run.messages()).containsOnlyOnce("b.parquet is truncated");
    }

    @Test
    void headEndsThoughEndlessEpochsKeepNoRow() {
        assertThat(Run.of("head", folder, "--epochs", -1, "--where", "note = 'v' OR HASH_SPLIT(id, 0, 0.000001)")
                        .text())
                .hasLineCount(1);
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
