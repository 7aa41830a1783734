package io.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.source.internal.ReadOptions;
import io.millrace.tensors.Filter;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.internal.filter.Condition;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random filters over random files, with pruning on, with it off, and applied to all rows after they are read. */
class PruningTest {
    private static final String FIELDS = """
            required int64 id; optional int32 small (INTEGER(8,true)); optional int64 big (INTEGER(64,false));
            optional %s x; optional binary s (STRING); optional fixed_len_byte_array(2) d (DECIMAL(4,1));
            optional group u { optional int32 day (DATE); } repeated int32 tags;
            """;

    @TempDir
    Path root;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("millrace.pruned", 12));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theRowsAreTheSameWithPruningOnAndOff(int seed) {
        Random random = new Random(seed);
        long firstId = 0;
        for (String part : List.of("1", "2", "__HIVE_DEFAULT_PARTITION__")) {
            firstId += write(root.resolve("part=" + part + "/f.parquet"), firstId, random);
        }
        TensorBatch all =
                TensorBatch.concat(new DirectRead(root).columns(".*", "u.day").batches());
        long bytesOn = 0;
        long bytesOff = 0;
        for (int round = 0; round < 40; round++) {
            String filter = filter(random, random.nextInt(4), all.rowCount());
            int[] rows = new int[all.rowCount()];
            int count = Condition.bind(Filter.parse(filter), all.schema()).select(all, rows);
            List<String> names = new ArrayList<>(List.of("id", "s", "tags", "u", "part", "big", "d"));
            Collections.shuffle(names, random);
            String[] columns =
                    names.subList(0, 1 + random.nextInt(names.size())).toArray(String[]::new);
            List<TensorBatch> expected = List.of(all.take(Arrays.copyOf(rows, count)));
            DirectRead on = new DirectRead(root).columns(columns).where(filter);
            DirectRead off =
                    new DirectRead(root).columns(columns).where(filter).with(ReadOptions.IGNORE_STATISTICS, true);
            for (List<TensorBatch> found : List.of(on.batches(), off.batches())) {
                for (String column : columns) {
                    assertThat(DirectRead.values(found, column))
                            .as("%s where %s", column, filter)
                            .isEqualTo(DirectRead.values(expected, column));
                }
            }
            bytesOn += on.counters.bytes();
            bytesOff += off.counters.bytes();
        }
        assertThat(bytesOn).as("pruning took place").isLessThan(bytesOff);
    }

    /** Values drift with the row and nulls come in runs, so that pages differ in their statistics. */
    private static int write(Path file, long firstId, Random random) {
        int rows = 500 + random.nextInt(2500);
        boolean wide = random.nextBoolean();
        int nullRun = 20 + random.nextInt(200);
        ParquetFiles.write(
                file,
                FIELDS.formatted(wide ? "double" : "float"),
                rows,
                writer -> writer.withRowGroupRowCountLimit(100 + random.nextInt(rows))
                        .withPageRowCountLimit(5 + random.nextInt(100))
                        .withMinRowCountForPageSizeCheck(1)
                        .withPageSize(200 + random.nextInt(2000))
                        .withDictionaryEncoding(random.nextBoolean())
                        .withDictionaryPageSize(100 + random.nextInt(2000))
                        .withColumnIndexTruncateLength(1 + random.nextInt(8))
                        .withStatisticsTruncateLength(1 + random.nextInt(8))
                        .withWriterVersion(ParquetProperties.WriterVersion.values()[random.nextInt(2)]),
                (row, i) -> {
                    row.add("id", firstId + i);
                    fill(row, i * 200 / rows - 100 + random.nextInt(3), i / nullRun, wide, random);
                });
        return rows;
    }

    private static void fill(Group row, int level, int run, boolean wide, Random random) {
        if (run % 3 != 0) {
            row.add("small", level);
        }
        if (run % 4 != 1 || random.nextBoolean()) {
            row.add("big", (long) level);
            row.add("s", text(level));
        }
        double x = random.nextInt(300) == 0 ? Double.NaN : level / 10 * 0.5 * Math.signum(level + 0.5);
        if (run % 5 != 2 && wide) {
            row.add("x", x);
        } else if (run % 5 != 2) {
            row.add("x", (float) x);
        }
        row.add(
                "d",
                Binary.fromConstantByteArray(
                        ByteBuffer.allocate(2).putShort((short) (level * 7)).array()));
        if (run % 3 != 1) {
            Group struct = row.addGroup("u");
            if (run % 2 == 0) {
                struct.add("day", level);
            }
        }
        for (int left = run % 4 == 3 ? 0 : random.nextInt(40); left > 0; left--) {
            row.add("tags", level + random.nextInt(3));
        }
    }

    private static String text(int level) {
        return (level < 0 ? "a" : level < 50 ? "zz" : "é") + Math.abs(level / 4) + "-tail";
    }

    private static String filter(Random random, int depth, int rows) {
        if (depth > 0) {
            return (random.nextInt(4) == 0 ? "NOT (" : "(") + filter(random, depth - 1, rows)
                    + (random.nextInt(3) == 0 ? " OR " : " AND ") + filter(random, random.nextInt(depth), rows) + ")";
        }
        String column =
                List.of("id", "small", "big", "x", "s", "d", "u.day", "part").get(random.nextInt(8));
        Supplier<String> value = () -> {
            int level = random.nextInt(220) - 110;
            return switch (column) {
                case "id" -> Integer.toString(random.nextInt(rows));
                case "big" -> Long.toUnsignedString(level);
                case "x" -> Double.toString(level / 10 * 0.5);
                case "s" -> "'" + text(level) + "'";
                case "d" -> BigDecimal.valueOf(level * 7L, 1).toString();
                case "u.day" -> "DATE '" + LocalDate.ofEpochDay(level) + "'";
                case "part" -> Integer.toString(level % 3);
                default -> Integer.toString(level);
            };
        };
        return switch (random.nextInt(12)) {
            case 0 -> column + (random.nextBoolean() ? " IS NULL" : " IS NOT NULL");
            case 1 -> column + " IN (" + value.get() + ", " + value.get() + ", " + value.get() + ")";
            case 2 -> column + " BETWEEN " + value.get() + " AND " + value.get();
            case 3 -> "ARRAY_CONTAINS(tags, " + (random.nextInt(220) - 110) + ")";
            case 4 ->
                random.nextBoolean()
                        ? "IS_NAN(x)"
                        : "HASH_SPLIT(" + (random.nextBoolean() ? "id" : "part") + ", 0.2, 0.6)";
            default ->
                column
                        + List.of(" = ", " = ", " <> ", " < ", " <= ", " > ", " >= ")
                                .get(random.nextInt(7))
                        + value.get();
        };
    }
}
