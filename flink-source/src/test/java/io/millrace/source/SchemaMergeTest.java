package io.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.fixtures.Ids;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.source.internal.ReadOptions;
import io.millrace.tensors.ScalarType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.apache.parquet.example.data.simple.NanoTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaMergeTest {
    @TempDir
    Path root;

    @Test
    void columnsAreMatchedByNameWidenedAndFilledWithNulls() {
        ParquetFiles.write(
                root.resolve("a"),
                "required int32 id; required float x;",
                1,
                1,
                (row, i) -> row.append("id", -1).append("x", 0.1f));
        ParquetFiles.write(
                root.resolve("b"),
                "required binary s (STRING); required double x; required int64 id;",
                1,
                1,
                (row, i) -> row.append("s", "t").append("x", 0.1).append("id", 1L << 40));
        DirectRead read = new DirectRead(root);

        assertThat(read.schema()).hasToString("[id: int64, x: float64, s: string]");
        assertThat(read.ids()).containsExactly(-1L, 1L << 40);
        assertThat(read.values("x")).containsExactly((double) 0.1f, 0.1);
        assertThat(read.values("s")).containsExactly(null, "t");
        assertThat(read.where("s IS NULL").ids()).containsExactly(-1L);
    }

    @Test
    void aStructGainsFieldsAndItsListsAreWidened() {
        ParquetFiles.write(root.resolve("a"), "optional group u { repeated int32 v; }", 2, 2, (row, i) -> {
            if (i == 1) {
                row.addGroup("u").append("v", 7).append("v", 8);
            }
        });
        ParquetFiles.write(
                root.resolve("b"),
                "optional group u { required boolean b; repeated int64 v; }",
                1,
                1,
                (row, i) -> row.addGroup("u").append("b", true));

        assertThat(new DirectRead(root).values("u")).hasToString("[null, {v=[7, 8], b=null}, {v=[], b=true}]");
        assertThat(new DirectRead(root).columns("u.b").values("u.b")).containsExactly(null, null, true);
    }

    @Test
    void int96GoesWithTimestampsInUtc() {
        ParquetFiles.write(
                root.resolve("a"), "required int96 t;", 1, 1, (row, i) -> row.add("t", new NanoTime(2_440_589, 1000)));
        ParquetFiles.write(
                root.resolve("b"), "required int64 t (TIMESTAMP(MILLIS,true));", 1, 1, (row, i) -> row.add("t", 5L));

        assertThat(new DirectRead(root).values("t"))
                .containsExactly(Instant.parse("1970-01-02T00:00:00.000001Z"), Instant.ofEpochMilli(5));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "optional double x;",
                "optional binary x (STRING);",
                "repeated int64 x;",
                "optional int64 x (INTEGER(64,false));"
            })
    void aConflictNamesBothFilesAndTheColumnUnlessThatIsLeftOut(String field) {
        Path first = ParquetFiles.write(
                root.resolve("a"), "required int64 id; optional int64 x;", 1, 1, (row, i) -> row.add("id", 0L));
        Path second = ParquetFiles.write(
                root.resolve("b"), "required int64 id; " + field, 1, 1, (row, i) -> row.add("id", 1L));

        assertThatThrownBy(() -> new DirectRead(root).schema())
                .isInstanceOf(DatasetException.class)
                .hasMessageContainingAll(second + ": column 'x'", "int64 in " + first);
        assertThat(new DirectRead(root).columns("id").ids()).containsExactly(0L, 1L);
    }

    @Test
    void theTypesOfAFileWithoutRowsDoNotCount() {
        ParquetFiles.write(root.resolve("a"), "optional double id;", 0, 1, (row, i) -> {});
        ParquetFiles.ids(root.resolve("b"), 0, 2, 1);

        assertThat(new DirectRead(root).values("id")).containsExactly(0L, 1L);
    }

    @Test
    void oneOddFileAmongAThousandIsMerged() throws IOException {
        writeMany(1000, 500, "required int64 id; optional int32 extra;");

        assertThat(new DirectRead(root).schema().names()).containsExactly("id", "extra");
    }

    /** Of 1,999 files, the sample takes every second. */
    @ParameterizedTest
    @CsvSource({
        "required int64 id; optional int32 extra;, has the column 'extra'",
        "optional int64 id (INTEGER(64|false));, column 'id' is uint64 here"
    })
    void beyondAThousandAFileThatDoesNotFitTheSampleIsReported(String fields, String complaint) throws IOException {
        Path odd = writeMany(1999, 1001, fields.replace('|', ','));

        assertThat(new DirectRead(root).schema()).isEqualTo(Ids.SCHEMA);
        assertThatThrownBy(() -> new DirectRead(root).columns("id", "ex.*|id").splits())
                .isInstanceOf(DatasetException.class)
                .hasMessageContainingAll(odd.toString(), complaint, "merge-all-schemas");
    }

    @Test
    void soIsAFieldThatAPatternWouldHaveChosen() throws IOException {
        writeMany(1999, 1001, "required int64 id; optional group s { optional int32 a; optional int32 b; }");
        ParquetFiles.write(root.resolve("11998"), "optional group s { optional int32 a; }", 1, 1, (row, i) -> {});

        assertThatThrownBy(new DirectRead(root).columns("s\\..*")::splits).hasMessageContaining("has the column 's.b'");
    }

    @Test
    void allFilesAreMergedOnRequestAndTheLastAlways() throws IOException {
        writeMany(1999, 1001, "required int64 id; optional int32 extra;");
        ParquetFiles.write(root.resolve("11998"), "optional int32 last;", 1, 1, (row, i) -> {});

        assertThat(new DirectRead(root).schema().names()).containsExactly("id", "last");
        assertThat(new DirectRead(root)
                        .with(ReadOptions.MERGE_ALL_SCHEMAS, true)
                        .schema()
                        .names())
                .containsExactly("id", "extra", "last");
    }

    @Test
    void aDeclaredColumnMayBeWiderOrLackingInSomeFilesButNotInAll() throws Exception {
        ParquetFiles.write(root.resolve("a"), "required int32 id;", 1, 1, (row, i) -> row.add("id", 4));
        ParquetFiles.idsWithPayload(root.resolve("b"), 5, 1, 1, 0);
        TensorSourceBuilder builder = TensorSource.builder(root.toString());

        assertThat(Ids.of(DrivenEnumerator.readAll(builder.schema(Ids.SCHEMA.with("payload", ScalarType.BINARY))
                        .build())))
                .containsExactly(4L, 5L);
        assertThatThrownBy(() -> DrivenEnumerator.readAll(builder.schema(Ids.SCHEMA.with("idd", ScalarType.BINARY))
                        .build()))
                .hasStackTraceContaining("has no column 'idd'. Did you mean 'id'?");
    }

    private Path writeMany(int files, int odd, String oddFields) throws IOException {
        Path first = ParquetFiles.ids(root.resolve("10000"), 0, 1, 1);
        for (int i = 1; i < files; i++) {
            Files.copy(first, root.resolve(Integer.toString(10_000 + i)));
        }
        return ParquetFiles.write(
                root.resolve(Integer.toString(10_000 + odd)), oddFields, 1, 1, (row, i) -> row.add("id", 1L));
    }
}
