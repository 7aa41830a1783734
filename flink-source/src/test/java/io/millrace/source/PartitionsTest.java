package io.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.fixtures.Ids;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.source.internal.ReadOptions;
import io.millrace.tensors.ScalarType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionsTest {
    @TempDir
    Path root;

    private long nextId;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -3 07 __HIVE_DEFAULT_PARTITION__   | int32  | [-3, 7, null]
            1 3000000000                       | int64  | [1, 3000000000]
            1 99999999999999999999             | string | [1, 99999999999999999999]
            2024-02-29 2024-03-01              | date   | [2024-02-29, 2024-03-01]
            2023-02-29 2024-03-01              | string | [2023-02-29, 2024-03-01]
            1 1.5 true                         | string | [1.5, 1, true]
            %C3%A9 %E9 100% a%2Fb%3Dc a+b x=y  | string | [é, é, 100%, a/b=c, a+b, x=y]
            %2541 %24%5C1                      | string | [$\\1, %41]
            __HIVE_DEFAULT_PARTITION__         | string | [null]
            """)
    void aKeyIsTypedByAllItsValuesAndUnescaped(String texts, String type, String values) {
        Stream.of(texts.split(" ")).forEach(text -> write("k%20y=" + text));
        DirectRead read = new DirectRead(root);

        assertThat(read.schema()).hasToString("[id: int64, k y: " + type + "]");
        assertThat(read.values("k y")).hasToString(values);
    }

    @Test
    void onlyFoldersBelowWhatThePathsShareAreKeys() {
        write("run=1/a=1/b=2");
        write("run=1/a=3/b=4");
        Path run = root.resolve("run=1");

        assertThat(new DirectRead(run).schema().names()).containsExactly("id", "a", "b");
        assertThat(new DirectRead(run.resolve("a=1")).schema().names()).containsExactly("id", "b");
        assertThat(new DirectRead(run.resolve("a=*/b=4/*")).values("a")).containsExactly(3);
        assertThat(new DirectRead(run.resolve("a=1"), run.resolve("a=3")).values("a"))
                .containsExactly(1, 3);
    }

    @Test
    void aKeyAloneCanBeReadAndAFileOutsideItHasNull() {
        write("k=5");
        write("loose");

        assertThat(new DirectRead(root).columns("k").values("k")).containsExactly(5, null);
    }

    @Test
    void filesThatTheirPartitionsRuleOutAreNeverOpened() throws IOException {
        write("k=10");
        write("k=11");
        Files.writeString(write("k=9"), "not Parquet");

        assertThat(new DirectRead(root).where("k > 9 AND (id = 1 OR k = 12)").ids())
                .containsExactly(1L);
        assertThat(new DirectRead(root).where("k > 99").ids()).isEmpty();
        assertThatThrownBy(() -> new DirectRead(root).where("k > 9 OR id = 1").ids())
                .hasMessageContaining("k=9");
    }

    @Test
    void aColumnThatOnlyPrunedFilesHaveCanStillBeNamed() throws IOException {
        write("k=1");
        ParquetFiles.idsWithPayload(root.resolve("k=2/f.parquet"), 5, 1, 1, 1);
        Files.writeString(write("k=3"), "not Parquet");

        assertThat(new DirectRead(root).where("k = 1").schema().names()).containsExactly("id", "k");
        assertThat(new DirectRead(root).where("k = 1").columns("payload").values("payload"))
                .containsExactly((Object) null);
        assertThat(new DirectRead(root).where("k = 1 AND payload IS NULL").ids())
                .containsExactly(0L);
        assertThat(new DirectRead(root)
                        .where("k = 1")
                        .with(ReadOptions.MERGE_ALL_SCHEMAS, true)
                        .schema()
                        .names())
                .containsExactly("id", "payload", "k");
    }

    @Test
    void aFilesOwnColumnComesBeforeItsFolderAndIsNotPrunedByIt() {
        for (int bucket : new int[] {0, 10}) {
            ParquetFiles.ids(root.resolve("id=" + bucket + "/f"), bucket, 10, 10);
        }

        assertThat(new DirectRead(root).where("id = 13").ids()).containsExactly(13L);
        assertThat(new DirectRead(root).where("id IN (0, 13)").ids()).containsExactly(0L, 13L);
    }

    @Test
    void aDeclaredKeyHasTheDeclaredType() throws Exception {
        write("zip=007");
        TensorSourceBuilder builder = TensorSource.builder(root.toString());

        assertThat(DirectRead.values(
                        DrivenEnumerator.readAll(builder.schema(Ids.SCHEMA.with("zip", ScalarType.STRING))
                                .build()),
                        "zip"))
                .containsExactly("007");
        assertThatThrownBy(() -> DrivenEnumerator.readAll(
                        builder.schema(Ids.SCHEMA.with("zip", ScalarType.DATE)).build()))
                .hasStackTraceContaining(
                        "zip=007/f.parquet, column 'zip': the partition value '007' does not fit date");
    }

    @Test
    void aKeyWithTwoValuesInOnePathIsRefused() {
        write("k=1/k=2");

        assertThatThrownBy(() -> new DirectRead(root).schema())
                .hasMessageContaining("k=1/k=2 gives the partition key 'k' two values");
    }

    private Path write(String folder) {
        return ParquetFiles.ids(root.resolve(folder + "/f.parquet"), nextId++, 1, 1);
    }
}
