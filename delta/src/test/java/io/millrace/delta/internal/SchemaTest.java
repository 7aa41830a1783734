package io.millrace.delta.internal;

import static io.millrace.delta.internal.Tables.data;
import static io.millrace.delta.internal.Tables.open;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.serializers.internal.schema.StoredField;
import io.millrace.splits.internal.tables.TableSnapshot;
import io.millrace.tensors.ScalarType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.schema.MessageType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchemaTest {
    @Test
    void everyPrimitiveTypeHasItsCounterpart() {
        TableSnapshot snapshot = open(data("delta-partitions"));
        assertThat(snapshot.schema())
                .hasToString("[id: int64, s: string, b: bool, i8: int8, i16: int16, i32: int32, i64: int64,"
                        + " f: float32, d: float64, n: decimal(5, 2), day: date, ts: timestamp[us, UTC],"
                        + " ntz: timestamp[us], bin: binary]");
        assertThat(snapshot.storedFields()).isEmpty();
    }

    @Test
    void aWidenedColumnHasItsNewType() {
        assertThat(open(data("delta-type-widening")).schema())
                .hasToString("[id: int64, i: int64, f: float64, i2d: float64, i2n: decimal(12, 2),"
                        + " l2n: decimal(22, 1), n: decimal(20, 4), day: timestamp[us], l: list<int32>,"
                        + " m: map<int64, float64>, s: struct<v: int64>, p: int64]");
    }

    @Test
    void collatedTextIsText(@TempDir Path folder) throws IOException {
        Path table = Tables.copy("delta-mapping-upgraded", folder.resolve("t"));
        String column = "\\\"name\\\":\\\"a\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{";
        Tables.edit(table, 0, column, column + "\\\"__COLLATIONS\\\":{\\\"a\\\":\\\"spark.UTF8_LCASE\\\"}");
        assertThat(open(table, 1L).schema().type("a")).isEqualTo(ScalarType.STRING);
    }

    @Test
    void storedFieldsPassThroughListsAndMaps() {
        assertThat(outline(open(data("delta-mapping-name")).storedFields()))
                .isEqualTo("id, rating, event day, user(full name, age), clicks(across, y),"
                        + " tags(key, value(weight)), note");
    }

    @Test
    void aRenamedColumnKeepsItsStoredNameAndOneAddedAgainGetsANewOne() {
        List<StoredField> fields = open(data("delta-mapping-upgraded")).storedFields();
        assertThat(fields.subList(0, 2))
                .containsExactly(
                        new StoredField("id", "id", StoredField.BY_NAME, List.of()),
                        new StoredField("a", "b", StoredField.BY_NAME, List.of()));
        assertThat(fields.get(2).name()).isEqualTo("b");
        assertThat(fields.get(2).storedName()).startsWith("col-");
    }

    @Test
    void mappingByIdGivesTheIdsThatTheFilesHave() throws IOException {
        TableSnapshot snapshot = open(data("delta-mapping-id"));
        MessageType stored;
        try (var reader = ParquetFileReader.open(
                new LocalInputFile(Path.of(snapshot.files().get(0).path().getPath())))) {
            stored = reader.getFileMetaData().getSchema();
        }
        for (int column = 0; column < stored.getFieldCount(); column++) {
            StoredField field = snapshot.storedFields().get(column);
            assertThat(field.fieldId()).isEqualTo(stored.getType(column).getId().intValue());
            assertThat(field.storedName()).isEqualTo(stored.getFieldName(column));
        }
        StoredField points = snapshot.storedFields().get(3);
        StoredField y = points.children().get(0);
        assertThat(stored.getType(points.storedName(), "list", "element", y.storedName())
                        .getId()
                        .intValue())
                .isEqualTo(y.fieldId());
    }

    private static String outline(List<StoredField> fields) {
        return fields.stream()
                .map(field -> field.name() + (field.children().isEmpty() ? "" : "(" + outline(field.children()) + ")"))
                .collect(Collectors.joining(", "));
    }
}
