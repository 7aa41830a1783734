package io.millrace.e2e.docs;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.millrace.e2e.cluster.LoopbackCluster;
import io.millrace.serializers.fixtures.ParquetFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each page's statements in their order, as a reader would in one session. */
class SqlBlocksTest {
    @RegisterExtension
    static final LoopbackCluster CLUSTER = new LoopbackCluster();

    /** The option up to the last name in its path, which is all that is kept of it. */
    private static final Pattern PATH = Pattern.compile("('path[.\\d]*'\\s*=\\s*')(?:[^']*/(?=[^']))?");

    private final Catalog catalog = new GenericInMemoryCatalog("manual");

    @TempDir
    Path folder;

    static Collection<List<Block>> pages() throws IOException {
        return Manual.blocks("sql").stream().collect(groupingBy(Block::page)).values();
    }

    @ParameterizedTest
    @MethodSource("pages")
    @Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void everyQueryGivesRowsAndEveryInsertWritesFiles(List<Block> page) {
        writeClicks();
        for (Block block : page) {
            TableEnvironment tables = session(block.text().contains("'watch-interval'"));
            String local = PATH.matcher(block.text()).replaceAll("$1" + Matcher.quoteReplacement(folder + "/"));
            for (String statement : local.replaceAll("(?m)(^| )-- .*", "").split("(?m);\\s*$")) {
                if (!statement.isBlank()) {
                    assertThatCode(() -> run(tables, statement.strip()))
                            .as("%s: %s", block, statement)
                            .doesNotThrowAnyException();
                }
            }
        }
    }

    private TableEnvironment session(boolean streaming) {
        TableEnvironment tables = StreamTableEnvironment.create(
                CLUSTER.environment(1),
                streaming ? EnvironmentSettings.inStreamingMode() : EnvironmentSettings.inBatchMode());
        tables.registerCatalog("manual", catalog);
        tables.useCatalog("manual");
        return tables;
    }

    private void run(TableEnvironment tables, String statement) throws Exception {
        List<Path> before = files();
        TableResult result = tables.executeSql(statement);
        if (statement.startsWith("INSERT")) {
            result.await(60, TimeUnit.SECONDS);
            assertThat(files()).as("the files after it").anyMatch(file -> !before.contains(file));
        } else {
            try (CloseableIterator<Row> rows = result.collect()) {
                assertThat(rows.hasNext()).as("whether it gives a row").isTrue();
            }
        }
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(file -> file.toString().endsWith(".parquet")).toList();
        }
    }

    /** A row every ten minutes, so that an hour's window closes. */
    private void writeClicks() {
        String fields = """
                required int64 id;
                required int32 label;
                required group emb (LIST) { repeated group list { required float element; } }
                required group user { required int32 age; required binary country (STRING); }
                required int64 ts (TIMESTAMP(MILLIS, true));
                """;
        ParquetFiles.write(folder.resolve("clicks/day=2026-01-01/0.parquet"), fields, 30, 10, (row, i) -> {
            row.append("id", (long) i).append("label", i % 2);
            var emb = row.addGroup("emb");
            for (int value = 0; value < 16 * 8; value++) {
                emb.addGroup("list").append("element", (float) value);
            }
            row.addGroup("user").append("age", 20 + i).append("country", "NZ");
            row.append("ts", Duration.ofMinutes(10L * i).toMillis());
        });
    }
}
