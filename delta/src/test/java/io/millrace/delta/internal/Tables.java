package io.millrace.delta.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.serializers.DatasetException;
import io.millrace.splits.internal.discovery.ListedFile;
import io.millrace.splits.internal.tables.TableSnapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.api.ReadSupport;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.io.LocalInputFile;
import org.assertj.core.api.AbstractThrowableAssert;

/** The corpus's tables, which Spark and delta-rs wrote, and copies of them to change. */
final class Tables {
    static final Path CORPUS = Path.of("../e2e/corpus").toAbsolutePath().normalize();

    private Tables() {}

    static Path data(String name) {
        return CORPUS.resolve(name).resolve("data");
    }

    static TableSnapshot open(Path table) {
        return open(table, null);
    }

    static TableSnapshot open(Path table, Long version) {
        return new DeltaFormat().open(new org.apache.flink.core.fs.Path(table.toUri()), version);
    }

    static AbstractThrowableAssert<?, ?> assertRefused(Path table) {
        return assertThatThrownBy(() -> open(table))
                .isInstanceOf(DatasetException.class)
                .hasMessageStartingWith("The Delta table " + table + " cannot be read: ")
                .hasMessageNotContaining("\n");
    }

    static Path copy(String name, Path target) throws IOException {
        Files.createDirectories(target.getParent());
        try (Stream<Path> paths = Files.walk(data(name))) {
            for (Path path : paths.toList()) {
                Files.copy(path, target.resolve(data(name).relativize(path)));
            }
        }
        return target;
    }

    static Path commit(Path table, int version) {
        return table.resolve("_delta_log/%020d.json".formatted(version));
    }

    static void edit(Path table, int version, String from, String to) throws IOException {
        String text = Files.readString(commit(table, version));
        assertThat(text).contains(from);
        Files.writeString(commit(table, version), text.replace(from, to));
    }

    /** The ids of the rows that the table's writer read. */
    static List<Long> expectedIds(String name) throws IOException {
        ObjectMapper json = new ObjectMapper();
        List<Long> ids = new ArrayList<>();
        for (String line : Files.readAllLines(CORPUS.resolve(name).resolve("rows.jsonl"))) {
            ids.add(json.readTree(line).get("id").asLong());
        }
        return ids;
    }

    /** The ids of a snapshot's live rows, which parquet-java reads from each file's first column. */
    static List<Long> liveIds(TableSnapshot snapshot) throws IOException {
        List<Long> ids = new ArrayList<>();
        for (ListedFile file : snapshot.files()) {
            Path path = Path.of(file.path().getPath());
            assertThat(path).hasSize(file.length());
            LongPredicate deleted =
                    file.deletions() == null ? row -> false : new DeltaFormat().deletedRows(file.deletions());
            try (ParquetReader<Group> reader = reader(path)) {
                long row = 0;
                for (Group group = reader.read(); group != null; group = reader.read()) {
                    if (!deleted.test(row++)) {
                        ids.add(group.getLong(0, 0));
                    }
                }
            }
        }
        return ids.stream().sorted().toList();
    }

    private static ParquetReader<Group> reader(Path path) throws IOException {
        return new ParquetReader.Builder<Group>(new LocalInputFile(path)) {
            @Override
            protected ReadSupport<Group> getReadSupport() {
                return new GroupReadSupport();
            }
        }.build();
    }
}
