package io.millrace.delta.internal;

import static io.millrace.delta.internal.WrittenLog.ID;
import static io.millrace.delta.internal.WrittenLog.add;
import static io.millrace.delta.internal.WrittenLog.assertStopsAt;
import static io.millrace.delta.internal.WrittenLog.features;
import static io.millrace.delta.internal.WrittenLog.field;
import static io.millrace.delta.internal.WrittenLog.metadata;
import static io.millrace.delta.internal.WrittenLog.names;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A followed log that is cleaned up, damaged or replaced, under a running job and under a restored one. */
class FollowedLogTest {
    private static final String CHECKPOINTS = features("v2Checkpoint");

    private final DeltaFormat running = new DeltaFormat();

    @TempDir
    Path folder;

    private WrittenLog log;

    @BeforeEach
    void followATableToItsSecondVersion() throws IOException {
        log = new WrittenLog(folder, CHECKPOINTS, metadata(ID));
        log.append("a");
        assertThat(running.appends(log.root(), 0, null, null).version()).isEqualTo(1);
    }

    @Test
    void aCleanUpOfTheCommitsThatWereReadDoesNoHarm() throws IOException {
        log.append("b");
        log.append("c");
        log.cleanUp(2, CHECKPOINTS, metadata(ID), add("a", false), add("b", false), add("c", false));
        log.append("d", "a");
        for (DeltaFormat format : List.of(running, new DeltaFormat())) {
            assertThat(names(format.appends(log.root(), 1, null, null))).containsExactly("b", "c", "d");
        }
    }

    @Test
    void aCleanUpOfACommitThatWasNotReadIsRefused() throws IOException {
        log.append("b");
        log.append("c");
        log.cleanUp(3, CHECKPOINTS, metadata(ID), add("a", false), add("b", false), add("c", false));
        for (DeltaFormat format : List.of(running, new DeltaFormat())) {
            assertStops(format).hasMessageContainingAll("lacks the commit of version 2", "delta.logRetentionDuration");
        }
    }

    @Test
    void aChangeOfMetadataThatCannotBeComparedIsRefused() throws IOException {
        String changed = metadata(field("id", "'double'"));
        log.commit("CHANGE COLUMN", changed);
        log.cleanUp(2, CHECKPOINTS, changed, add("a", false));
        assertStops(new DeltaFormat()).hasMessageContaining("version 2 (CHANGE COLUMN) changes the metadata");
    }

    @Test
    void aGapIsRefusedAtOnceAfterARestoreAndOtherwiseAtTheNextListing() throws IOException {
        log.append("b");
        log.append("c");
        Files.delete(Tables.commit(folder, 2));
        assertStops(new DeltaFormat()).hasMessageContaining("lacks the commit of version 2");
        assertStopsAt(1, folder, () -> {
                    for (int poll = 0; poll < 32; poll++) {
                        assertThat(running.appends(log.root(), 1, null, null).files())
                                .isEmpty();
                    }
                })
                .hasMessageContaining("lacks the commit of version 2");
    }

    @Test
    void aLogThatWasRolledBackIsRefused() throws IOException {
        Files.delete(Tables.commit(folder, 1));
        for (DeltaFormat format : List.of(running, new DeltaFormat())) {
            assertStops(format).hasMessageContainingAll("replaced or rolled back", "ends at version 0");
        }
        Files.writeString(Tables.commit(folder, 1), add("other", true));
        log.append("b");
        assertStops(running).hasMessageContaining("is another than the job has read");
    }

    @Test
    void anotherTableInItsPlaceIsRefusedAndHasAnotherId() throws IOException {
        assertThat(running.tableId(log.root(), 1)).isEqualTo("one");
        String other = metadata("two", List.of(), Map.of(), ID);
        WrittenLog replaced = new WrittenLog(folder, CHECKPOINTS, other);
        replaced.append("longer");
        replaced.append("b");
        assertStops(running).hasMessageContaining("replaced");
        replaced.cleanUp(2, CHECKPOINTS, other, add("longer", false), add("b", false));
        assertStops(running).hasMessageContaining("that of another table");
        assertThat(running.tableId(log.root(), 1)).isEqualTo("two");
    }

    @Test
    void aLogThatWasDeletedIsRefused() throws IOException {
        Files.move(folder.resolve("_delta_log"), folder.resolve("gone"));
        assertThatThrownBy(() -> running.appends(log.root(), 1, null, null))
                .hasMessageContainingAll(folder.toString(), "_delta_log is missing");
    }

    @Test
    void aLogThatWasCopiedBackIsStillTheSame() throws IOException {
        Files.setLastModifiedTime(Tables.commit(folder, 1), FileTime.fromMillis(1000));
        log.append("b");
        assertThat(names(running.appends(log.root(), 1, null, null))).containsExactly("b");
    }

    @Test
    void theIdAndTheColumnsAreThoseOfTheNearestVersionThatTheLogHas() throws IOException {
        log.cleanUp(1, CHECKPOINTS, metadata(ID), add("a", false));
        log.commit("REPLACE TABLE", metadata("two", List.of(), Map.of(), field("x", "'long'")));
        assertThat(running.describe(log.root(), 0).schema().names()).containsExactly("id");
        assertThat(running.describe(log.root(), 9).schema().names()).containsExactly("x");
        assertThat(LongStream.of(0, 1, 2, 9).mapToObj(version -> running.tableId(log.root(), version)))
                .containsExactly("one", "one", "two", "two");
    }

    private AbstractThrowableAssert<?, ?> assertStops(DeltaFormat format) {
        return assertStopsAt(1, folder, () -> format.appends(log.root(), 1, null, null));
    }
}
