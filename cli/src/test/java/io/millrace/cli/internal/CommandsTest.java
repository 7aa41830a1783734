package io.millrace.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.source.internal.ReadOptions;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
    @TempDir
    Path folder;

    @BeforeEach
    void writeData() {
        ParquetFiles.ids(folder.resolve("a.parquet"), 0, 10, 5);
    }

    @Test
    void endlessEpochsThatKeepNoRowAreRefused() {
        Run run = Run.of("export", folder, "-", "--epochs", -1, "--where", "id > 2 AND id < 3");

        assertThat(run.status()).isOne();
        assertThat(run.messages()).contains("No row passes the filter");
    }

    @Test
    void endlessEpochsThatWouldDropEveryRowAreRefused() {
        assertThat(Run.of("head", folder, "--epochs", -1, "--last-batch", "drop")
                        .refusal())
                .contains("An epoch has 10 rows");
    }

    @Test
    void helpListsEveryCommand() {
        assertThat(Run.of().text()).contains("demo", "inspect", "head", "export", "convert", "bench");
    }

    @ParameterizedTest
    @ValueSource(strings = {"demo", "inspect", "head", "export", "convert", "bench"})
    void everyCommandTakesEveryReadOption(String command) {
        assertThat(Run.of(command, "--help").text())
                .contains(ReadOptions.ALL.stream()
                        .map(option -> "--" + option.key())
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "--batch-size | 0 | batch-size is 0, and must be at least 1",
                "--batch-size | many | --batch-size takes a whole number, not 'many'",
                "--epochs | 0 | or -1 for endless epochs",
                "--last-batch | trim | keep, drop or pad",
                "--shuffle-memory | 64 | a size needs its unit",
                "--shuffle-memory | 1.5gb | a whole size such as 64mb",
                "--parallelism | -2 | parallelism is -2",
                "--shape | id | as in image=28x28",
                "--shape | id=2*3 | '2*3' is not a shape",
                "--shape | id=3 | only a list takes a shape",
                "--columns | id,, | an empty name",
                "--columns | Id | Did you mean 'id'?",
                "--shufle | 1 | --shuffle"
            })
    void aBadOptionIsRefusedWithWhatIsLegal(String flag, String value, String expected) {
        assertThat(Run.of("head", folder, flag, value).refusal()).contains(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "--world-size 0 | world-size is 0, and must be from 1",
                "--world-size 4 --rank 4 | rank is 4, and must be from 0 to 3",
                "--rank 1 | world-size",
                "--rank first | --rank takes a whole number, not 'first'",
                "--world-size 100000 --batch-size 100000 | batch-size times world-size",
                "--start-step -1 | start-step is -1, and must be at least 0",
                "--start-step 5 --batch-size 3 | the run has only 4 steps",
                "--start-step 1 --start-position millrace-1 | Set one or the other",
                "--start-position 17 | This is not a position",
                "--start-position millrace-1.0.0.0.eJw | cut short or changed",
                "--start-position @absent | the file 'absent', which cannot be read",
                "--weights 3,1 | one number for each",
                "--weights 0 | a number above 0",
                "--weights much | a number above 0",
                "--window-length 2 | also set window-time",
                "--window-no-overlap | also set window-length",
                "--window-length 0 --window-time id | window-length",
                "--window-length 2 --window-time Id | Did you mean 'id'?",
                "--window-length 2 --window-time id --window-max-gap soon | window-max-gap",
                "--window-length 2 --window-time id --window-offsets 1 | as in label=9",
                "--window-length 2 --window-time id --window-offsets id=2 | window-offsets",
                "--cache-size 1gb | also set cache-dir",
                "--cache-dir c --cache-size big | a whole size such as 64mb",
                "--cache-dir remote://store/c | a local folder",
                "--shuffle --epochs -1 --last-batch drop | An epoch has 10 rows"
            })
    void badOptionsOfStepsAreRefusedWithWhatIsLegal(String flags, String expected) {
        assertThat(Run.withFlags(flags, "head", folder).refusal()).contains(expected);
    }

    @Test
    void anOptionThatCanDoNothingGetsAWarning() {
        assertThat(Run.of("head", folder, "--seed", 3).messages()).startsWith("WARN --seed does nothing");
        assertThat(Run.of("head", folder, "--cache-dir", folder.resolve("_cache"))
                        .messages())
                .startsWith("WARN --cache-dir does nothing");
        assertThat(Run.of("head", folder, "--seed", 3, "--shuffle").messages()).isEmpty();
        assertThat(Run.of("head", folder, "--seed", 3, "--shuffle-row-groups").messages())
                .isEmpty();
    }

    @Test
    void verboseAddsTheStackTrace() {
        assertThat(Run.of("head", folder.resolve("absent")).refusal()).contains("absent does not exist");
        assertThat(Run.of("head", folder.resolve("absent"), "--verbose").messages())
                .contains("\tat io.millrace.");
    }

    @Test
    void commasInsideAPatternDoNotSplitTheColumns() {
        Path file = ParquetFiles.write(
                folder.resolve("x.parquet"),
                "required int32 x1; required int32 x22; required int32 x333;",
                1,
                1,
                (row, i) -> row.append("x1", 1).append("x22", 2).append("x333", 3));

        assertThat(Run.of("head", file, "--columns", "x333,x\\d{1,2}").text())
                .isEqualTo("x333  x1  x22\n3     1   2\n");
    }
}
