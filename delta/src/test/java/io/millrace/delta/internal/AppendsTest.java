package io.millrace.delta.internal;

import static io.millrace.delta.internal.WrittenLog.ID;
import static io.millrace.delta.internal.WrittenLog.PROTOCOL;
import static io.millrace.delta.internal.WrittenLog.add;
import static io.millrace.delta.internal.WrittenLog.assertStopsAt;
import static io.millrace.delta.internal.WrittenLog.json;
import static io.millrace.delta.internal.WrittenLog.metadata;
import static io.millrace.delta.internal.WrittenLog.names;
import static io.millrace.delta.internal.WrittenLog.remove;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.splits.internal.discovery.ListedFile;
import io.millrace.splits.internal.tables.TableAppends;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AppendsTest {
    private final DeltaFormat format = new DeltaFormat();

    @TempDir
    Path folder;

    private WrittenLog log;

    @BeforeEach
    void createATable() throws IOException {
        log = new WrittenLog(folder, PROTOCOL, metadata(ID), add("first", true));
    }

    @Test
    void appendsComeOnceAndInTheOrderOfTheLog() throws IOException {
        assertThat(poll(0)).isEqualTo(new TableAppends(0, List.of(), false));
        log.append("c", "a%20b");
        log.append("b");
        TableAppends appends = poll(0);
        assertThat(appends.version()).isEqualTo(2);
        assertThat(names(appends)).containsExactly("c", "a b", "b");
        assertThat(poll(2)).isEqualTo(new TableAppends(2, List.of(), false));
    }

    @Test
    void aStretchCanBeAskedForAgain() throws IOException {
        log.append("a");
        log.append("b");
        log.append("c");
        assertThat(names(poll(0))).containsExactly("a", "b", "c");
        assertThat(names(format.appends(log.root(), 1, 2L, null))).containsExactly("b");
        assertThat(names(format.appends(log.root(), 2, 2L, null))).isEmpty();
        assertStopsAt(3, folder, () -> format.appends(log.root(), 2, 4L, null))
                .hasMessageContaining("lacks the commit of version 4");
    }

    @ParameterizedTest
    @CsvSource({
        "delta-partitions, 0, 1",
        "delta-deletion-vectors, 0, 2",
        "delta-mapping-name, 0, 1",
        "delta-mapping-name, 8, 9",
        "delta-rs-history, 1, 2",
        "delta-v2-checkpoint, 3, 4"
    })
    void theAppendsOfRealWritersAreWhatKernelFindsNewInTheSnapshot(String name, long after, long upTo) {
        List<ListedFile> gained =
                new ArrayList<>(Tables.open(Tables.data(name), upTo).files());
        gained.removeAll(Tables.open(Tables.data(name), after).files());
        assertThat(format.appends(rootOf(name), after, upTo, null).files())
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(gained);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "delta-deletion-vectors | 2 | version 3 (DELETE) removes or rewrites rows of",
                "delta-deletion-vectors | 4 | version 5 (UPDATE) removes or rewrites rows of",
                "delta-overwritten | 0 | version 1 (WRITE, Overwrite) removes or rewrites rows of",
                "delta-rs-history | 2 | version 3 (DELETE) removes or rewrites rows of",
                "delta-type-widening | 1 | version 2 (REPLACE COLUMNS) changes the type of",
                "delta-mapping-id | 1 | version 2 (RENAME COLUMN) drops or renames the column",
                "delta-mapping-upgraded | 2 | version 3 (DROP COLUMNS) drops or renames the column"
            })
    void theOtherCommitsOfRealWritersAreRefusedByVersionAndOperation(String name, long after, String cause) {
        assertStopsAt(after, Tables.data(name), () -> format.appends(rootOf(name), after, null, null))
                .hasMessageContainingAll(cause, "Start the job afresh");
    }

    @ParameterizedTest
    @ValueSource(strings = {"MERGE", "RESTORE"})
    void theAppendsBeforeARefusedCommitAreDeliveredAndNoneOfItsOwn(String operation) throws IOException {
        log.append("a");
        log.commit(operation, add("b", true), remove("first", true));
        log.append("c");
        TableAppends appends = poll(0);
        assertThat(appends.version()).isEqualTo(1);
        assertThat(names(appends)).containsExactly("a");
        for (int again = 0; again < 2; again++) {
            assertStopsAt(1, folder, () -> poll(1))
                    .hasMessageContainingAll("version 2 (" + operation + ")", folder + "/first");
        }
        assertStopsAt(1, folder, () -> format.appends(log.root(), 0, 3L, null));
    }

    @Test
    void aCompactionAndNewStatisticsGiveNoRows() throws IOException {
        log.append("a");
        log.commit("OPTIMIZE", remove("first", false), add("both", false), remove("a", false));
        log.commit("COMPUTE STATS", add("both", false));
        log.commit("WRITE", add("new", true), remove("both", false), add("sorted", false));
        log.commit("VACUUM END");
        TableAppends appends = poll(0);
        assertThat(appends.version()).isEqualTo(5);
        assertThat(names(appends)).containsExactly("a", "new");
    }

    @Test
    void oldRowsInFilesThatAreMarkedAsNewAreRefused() throws IOException {
        log.commit("OPTIMIZE", remove("first", false), add("rewritten", true));
        assertStopsAt(0, folder, () -> poll(0)).hasMessageContaining("into files that it marks as new data");
    }

    @Test
    void aLiveFileThatIsAddedAgainGivesNoRowsEvenAfterARestore() throws IOException {
        log.append("a");
        log.append("a", "first", "b");
        assertThat(names(poll(0))).containsExactly("a", "b");
        assertThat(names(new DeltaFormat().appends(log.root(), 1, null, null))).containsExactly("b");
    }

    @Test
    void aDeletionVectorIsRefusedOnALiveFileAndKeptOnANewOne() throws IOException {
        String vector = json(
                "'deletionVector':{'storageType':'p','pathOrInlineDv':'/v.bin','offset':1,'sizeInBytes':40,'cardinality':6},'size'");
        log.commit("CLONE", add("a", true).replace("\"size\"", vector));
        log.commit("DELETE", add("first", true).replace("\"size\"", vector));
        assertThat(poll(0).files())
                .singleElement()
                .satisfies(file -> assertThat(file.deletions().count()).isEqualTo(6));
        assertStopsAt(1, folder, () -> poll(1)).hasMessageContaining("changes which rows " + folder + "/first holds");
    }

    @Test
    void unknownActionsAndAnyCommitInfoArePassedOver() throws IOException {
        log.write(json(
                        "{'commitInfo':{'operation':[1],'operationParameters':3}}\n{'txn':{'appId':'x','version':1}}\n{'future':{}}\n{'cdc':{'path':'c'}}\n{'remove':null}\n")
                + add("a", true) + "\n");
        log.write(remove("a", true));
        assertThat(names(poll(0))).containsExactly("a");
        assertStopsAt(1, folder, () -> poll(1)).hasMessageContaining("version 2 (an unnamed operation)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "\n",
                "{'add':{'path':'a','partit",
                "7",
                "null",
                "{'add':7}",
                "{'add':{'path':'a'}}",
                "{'remove':{'path':'first'}}",
                "{'metaData':{'id':'one'}}",
                "{'protocol':{}}"
            })
    void aDamagedCommitIsRefusedByName(String text) throws IOException {
        log.write(json(text));
        assertStopsAt(0, folder, () -> poll(0)).hasMessageContainingAll("damaged", "00000000000000000001.json");
    }

    @Test
    void aBacklogComesInStretchesOfWholeCommits() throws IOException {
        log.append(IntStream.range(0, 1200).mapToObj(i -> "large-" + i).toArray(String[]::new));
        for (int i = 0; i < 300; i++) {
            log.append("small-" + i);
        }
        assertThat(poll(0).files()).hasSize(1200);
        assertThat(poll(1).version()).isEqualTo(257);
        assertThat(poll(257).files()).hasSize(44);
        assertThat(format.appends(log.root(), 0, 301L, null).files()).hasSize(1500);
    }

    @Test
    void aPollThatFindsNothingOpensNoFileAndSeldomListsTheLog() throws IOException {
        var root = new org.apache.flink.core.fs.Path("bucket", "polled", folder.toString());
        BucketFileSystem bucket = (BucketFileSystem) root.getFileSystem();
        format.appends(root, 0, null, null);
        log.append("a");
        bucket.listings.set(0);
        assertThat(format.appends(root, 0, null, null).files())
                .singleElement()
                .satisfies(file -> assertThat(file.path()).hasToString(root + "/a"));
        bucket.opened.set(0);
        bucket.lookUps.set(0);
        for (int poll = 0; poll < 64; poll++) {
            assertThat(format.appends(root, 1, null, null).files()).isEmpty();
        }
        assertThat(bucket.lookUps).hasValue(2 * 64);
        assertThat(bucket.listings).hasValue(2);
        assertThat(bucket.opened).hasValue(0);
        assertThat(bucket.openStreams).hasValue(0);
    }

    private TableAppends poll(long after) {
        return format.appends(log.root(), after, null, null);
    }

    private static org.apache.flink.core.fs.Path rootOf(String name) {
        return new org.apache.flink.core.fs.Path(Tables.data(name).toUri());
    }
}
