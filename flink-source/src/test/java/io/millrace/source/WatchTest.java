package io.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.fixtures.Ids;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.splits.internal.live.LiveSplit;
import io.millrace.tensors.ScalarType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchTest {
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    @TempDir
    Path folder;

    private TensorSourceBuilder watching() {
        return TensorSource.builder(folder.toString()).schema(Ids.SCHEMA).watch(INTERVAL);
    }

    private Path write(String name, long firstId) {
        return ParquetFiles.ids(folder.resolve(name), firstId, 2, 2);
    }

    @Test
    void fiveThousandFilesComeAndGoAndEachIsReadOnceWhileStateStaysLevel(@TempDir Path elsewhere) throws Exception {
        byte[] bytes = Files.readAllBytes(ParquetFiles.ids(elsewhere.resolve("one.parquet"), 0, 1, 1));
        TensorSource source = TensorSource.builder(folder.toString())
                .schema(Ids.SCHEMA.with("n", ScalarType.INT64))
                .watch(INTERVAL)
                .build();
        DrivenWatch watch = new DrivenWatch(source);
        List<Long> read = new ArrayList<>();
        List<Integer> sizes = new ArrayList<>();
        int deleted = 0;
        for (int round = 0; round < 50; round++) {
            for (int n = 100 * round; n < 100 * round + 100; n++) {
                Path file = Files.createDirectory(folder.resolve("n=" + n)).resolve("part.parquet");
                Files.write(file, n == 450 ? Arrays.copyOf(bytes, 30) : bytes);
                if (n == 777) {
                    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(1))));
                }
            }
            if (round == 6) {
                assertThat(watch.gauge("numUnfinishedFiles")).isOne();
                Files.write(folder.resolve("n=450/part.parquet"), bytes);
            }
            if (round % 11 == 0) {
                watch = new DrivenWatch(source, watch.checkpoint());
            }
            watch.look();
            boolean stalled = round >= 10 && round < 30;
            if (stalled) {
                assertThat(watch.gauge("unassignedSplits")).isLessThanOrEqualTo(1024 + 64);
                assertThat(watch.gauge("numFilesRemembered")).isLessThanOrEqualTo(500 + 1024 + 64);
            } else {
                watch.read(watch.take(Integer.MAX_VALUE))
                        .forEach(batch -> read.add(batch.column("n").getLong(0)));
                for (; deleted < Math.min(read.size(), 100 * round) - 300; deleted++) {
                    FileUtils.deleteDirectory(folder.resolve("n=" + deleted).toFile());
                }
            }
            sizes.add(watch.checkpoint().length);
        }
        assertThat(read.stream().sorted()).containsExactlyElementsOf(Ids.range(0, 5000));
        assertThat(sizes.get(49)).isLessThan(sizes.get(9) * 11 / 10);
        assertThat(sizes.get(29)).isEqualTo(sizes.get(24));
    }

    @Test
    void aFolderMayBeMissingAtFirstAndAwayForAWhile(@TempDir Path elsewhere) throws Exception {
        Path data = folder.resolve("data");
        DrivenWatch watch = new DrivenWatch(TensorSource.builder(data.toString())
                .schema(Ids.SCHEMA)
                .watch(INTERVAL)
                .build());
        assertThat(watch.look().ids()).isEmpty();
        write("data/a.parquet", 0);
        assertThat(watch.look().ids()).containsExactly(0L, 1L);
        Files.move(data, elsewhere.resolve("data"));
        watch.look().look().look();
        Files.move(elsewhere.resolve("data"), data);
        assertThat(watch.look().ids()).isEmpty();
    }

    @Test
    void aMissingFolderKeepsItsOwnFilesInMindAndIsNoReasonToSkipThem(@TempDir Path elsewhere) throws Exception {
        write("a/1.parquet", 0);
        Path deleted = write("b/1.parquet", 2);
        DrivenWatch watch = new DrivenWatch(TensorSource.builder(folder + "/a/*.parquet", folder + "/b")
                        .skipDeletedFiles()
                        .watch(INTERVAL)
                        .build())
                .look();
        List<LiveSplit> splits = watch.take(2);
        Files.move(folder.resolve("a"), elsewhere.resolve("a"));
        Files.delete(deleted);
        assertThat(watch.look().look().gauge("numFilesRemembered")).isOne();
        assertThatThrownBy(() -> watch.ids(splits)).hasStackTraceContaining("The watched folder is not there");
        Files.move(elsewhere.resolve("a"), folder.resolve("a"));
        assertThat(watch.ids(splits)).containsExactly(0L, 1L);
    }

    @Test
    void theSchemaComesFromFinishedFilesAndIsAskedForIfThereIsNone() throws Exception {
        Files.writeString(folder.resolve("a.parquet"), "PAR1 and no more");
        TensorSourceBuilder builder = TensorSource.builder(folder.toString()).watch(INTERVAL);
        assertThatThrownBy(builder::build)
                .hasMessageContainingAll(folder.toString(), "no finished Parquet file", "Declare a schema");
        write("b.parquet", 0);
        assertThat(builder.build().schema()).isEqualTo(Ids.SCHEMA);
        assertThat(builder.build().getBoundedness()).isEqualTo(Boundedness.CONTINUOUS_UNBOUNDED);
    }

    @Test
    void fromNowPassesOverWhatWasFinishedWhenTheSourceWasBuilt() throws Exception {
        Path old = write("old.parquet", 0);
        Files.writeString(folder.resolve("open.parquet"), "PAR1");
        TensorSource source = watching().watchFromNow(INTERVAL).build();
        Files.setLastModifiedTime(
                write("soon.parquet", 2), FileTime.from(Instant.now().plusSeconds(1)));
        DrivenWatch watch = new DrivenWatch(source).look();
        assertThat(watch.ids()).containsExactly(2L, 3L);
        write("open.parquet", 4);
        Files.setLastModifiedTime(old, FileTime.from(Instant.now().plusSeconds(5)));
        Files.setLastModifiedTime(write("late.parquet", 6), FileTime.fromMillis(0));
        assertThat(new DrivenWatch(source, watch.checkpoint()).look().ids()).containsExactlyInAnyOrder(4L, 5L, 6L, 7L);
    }

    @Test
    void aTouchedFileIsNotReadAgainAndAReplacementIs() throws Exception {
        Path file = write("a.parquet", 0);
        DrivenWatch watch = new DrivenWatch(watching().build());
        assertThat(watch.look().ids()).containsExactly(0L, 1L);
        Files.setLastModifiedTime(file, FileTime.fromMillis(1000));
        assertThat(watch.look().ids()).isEmpty();
        write("a.parquet", 2);
        assertThat(watch.look().ids()).containsExactly(2L, 3L);
    }

    @Test
    void unfinishedAndForeignFilesAreNotRead() throws Exception {
        Files.move(write("a.parquet", 0), folder.resolve("a.parquet.inprogress"));
        write("_temporary/b.parquet", 2);
        Files.writeString(folder.resolve("notes"), "plain text");
        Files.createFile(folder.resolve("c.parquet"));
        DrivenWatch watch = new DrivenWatch(watching().build());
        assertThat(watch.look().ids()).isEmpty();
        assertThat(watch.gauge("numUnfinishedFiles")).isOne();
        Files.move(folder.resolve("a.parquet.inprogress"), folder.resolve("a.parquet"));
        Files.delete(folder.resolve("c.parquet"));
        assertThat(watch.look().ids()).containsExactly(0L, 1L);
        assertThat(watch.gauge("numUnfinishedFiles")).isZero();
    }

    @Test
    void aNewFileThatDoesNotFitIsRefusedByNameAndTheJobGoesOnWithoutIt() throws Exception {
        DrivenWatch watch = new DrivenWatch(watching().build()).look();
        byte[] before = watch.checkpoint();
        write("good.parquet", 0);
        Path text = ParquetFiles.write(
                folder.resolve("text.parquet"), "required binary id (STRING);", 1, 1, (row, i) -> row.add("id", "x"));
        assertThatThrownBy(watch::look).hasMessageContainingAll(text.toString(), "'id' is string", "int64");
        ParquetFiles.write(text, "required int64 other;", 1, 1, (row, i) -> row.add("other", 1L));
        assertThatThrownBy(new DrivenWatch(watching().build(), before)::look)
                .hasMessageContainingAll(text.toString(), "none of the columns [id]");
        Files.delete(text);
        assertThat(new DrivenWatch(watching().build(), before).look().ids()).containsExactly(0L, 1L);
    }

    @Test
    void aFilterRulesOutNewPartitionsWithoutFittingTheirFiles() throws Exception {
        write("day=1/a.parquet", 0);
        DrivenWatch watch = new DrivenWatch(TensorSource.builder(folder.toString())
                .where("day <> 2")
                .watch(INTERVAL)
                .build());
        ParquetFiles.write(
                folder.resolve("day=2/a.parquet"),
                "required binary id (STRING);",
                1,
                1,
                (row, i) -> row.add("id", "x"));
        write("day=3/a.parquet", 4);
        assertThat(watch.look().ids()).containsExactlyInAnyOrder(0L, 1L, 4L, 5L);
    }

    @Test
    void aFileThatGoesBeforeItIsReadFailsTheJobUnlessThatIsAllowed() throws Exception {
        write("a.parquet", 0);
        Path gone = write("b.parquet", 2);
        write("c.parquet", 4);
        DrivenWatch watch = new DrivenWatch(watching().build()).look();
        byte[] state = watch.checkpoint();
        Files.delete(gone);
        assertThatThrownBy(watch::ids)
                .hasStackTraceContaining(gone + " was deleted or replaced")
                .hasStackTraceContaining("skip-deleted-files");
        write("c.parquet", 6);
        assertThat(new DrivenWatch(watching().skipDeletedFiles().build(), state)
                        .look()
                        .ids())
                .containsExactlyInAnyOrder(0L, 1L, 6L, 7L);
    }

    @Test
    void optionsThatNeedAnEndOrAnotherOptionAreRefused() {
        assertThatThrownBy(watching().epochs(2)::build).hasMessageContaining("has no end");
        assertThatThrownBy(watching().shuffle(1)::build).hasMessageContaining("TensorStream");
        assertThatThrownBy(watching().watch(Duration.ZERO)::build).hasMessageContaining("watch-interval is PT0S");
        assertThatThrownBy(watching().idleTimeout(INTERVAL)::build).hasMessageContaining("also set event-time");
        assertThatThrownBy(TensorSource.builder(folder.toString())
                        .eventTime("id", INTERVAL)
                        .idleTimeout(INTERVAL)::build)
                .hasMessageContainingAll("idle-timeout", "also set watch-interval");
        assertThatThrownBy(watching().eventTime("ids", INTERVAL)::build).hasMessageContainingAll("'ids'", "'id'");
    }
}
