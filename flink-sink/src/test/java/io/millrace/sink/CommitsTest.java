package io.millrace.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.DatasetException;
import io.millrace.sink.internal.WriteSpec;
import io.millrace.sink.internal.commit.Commit;
import io.millrace.sink.internal.commit.Written;
import io.millrace.tensors.TensorBatch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What restarts and restores do to commits, at moments that a whole job could not be made to hit. */
class CommitsTest {
    @TempDir
    Path root;

    private Folder out;

    @BeforeEach
    void chooseFolder() {
        out = new Folder(root);
    }

    @Test
    void aCheckpointIsRestoredAfterItsFilesWereDeletedAsTheyAged() throws Exception {
        DirectWrite write = new DirectWrite(root, Rows.SCHEMA);
        WriteSpec spec = write.spec();
        try (DrivenPlanner planner = new DrivenPlanner(spec, true, null)) {
            List<Commit> first = checkpoint(planner, 1, write.stage(spec, Rows.batch(0, 10, 1)));
            DirectWrite.commit(spec, first);
            Path aged = root.resolve(out.visible().get(0));
            DirectWrite.commit(spec, checkpoint(planner, 2, write.stage(spec, Rows.batch(10, 20, 1))));
            Files.delete(aged);

            DirectWrite.commit(spec, first);
        }

        assertThat(out.ids()).isEqualTo(Rows.ids(10, 20));
        assertThat(out.all()).filteredOn(path -> path.startsWith("_millrace/")).hasSize(1);
    }

    @Test
    void aFileThatIsLostBeforeItAppearsIsAnErrorUntilTheLossIsAccepted() throws Exception {
        DirectWrite write = new DirectWrite(root, Rows.SCHEMA);
        WriteSpec spec = write.spec();
        try (DrivenPlanner planner = new DrivenPlanner(spec, true, null)) {
            DirectWrite.commit(spec, checkpoint(planner, 1, write.stage(spec, Rows.batch(0, 10, 1))));
            List<Commit> second = checkpoint(planner, 2, write.stage(spec, Rows.batch(10, 20, 1)));
            Files.delete(root.resolve(out.staged().get(0)));
            String receipt = "_millrace/committed-" + second.get(0).planner() + "-2";

            assertThatThrownBy(() -> DirectWrite.commit(spec, second))
                    .isInstanceOf(DatasetException.class)
                    .hasMessageContainingAll(second.get(0).files().get(0).path(), "rows are lost", receipt);

            out.add(receipt, "");
            DirectWrite.commit(spec, second);
        }
    }

    @Test
    void withoutCheckpointsASavepointDoesNotPutTheLastCommitBeyondWhatTheCommitterKnows() throws Exception {
        DirectWrite write = new DirectWrite(root, Rows.SCHEMA);
        WriteSpec spec = write.spec();
        try (DrivenPlanner planner = new DrivenPlanner(spec, false, null)) {
            planner.receive(write.stage(spec, Rows.batch(0, 10, 1)));
            planner.checkpoint(1);
            assertThat(planner.checkpointOfEnd()).isEqualTo(1);
        }
    }

    @Test
    void anOverwriteThatHasLostAFileDeletesNothing() throws Exception {
        new DirectWrite(root, Rows.SCHEMA).write(Rows.batch(0, 10, 1));
        DirectWrite write = new DirectWrite(root, Rows.SCHEMA, "overwrite=true");
        WriteSpec spec = write.spec();
        Written written = write.stage(spec, Rows.batch(10, 20, 1));
        Files.delete(root.resolve(out.staged().get(0)));

        assertThatThrownBy(() -> DirectWrite.finish(spec, written)).hasMessageContaining("rows are lost");
        assertThat(out.ids()).isEqualTo(Rows.ids(0, 10));
    }

    @Test
    void anOverwriteThatIsRestoredAfterItsEndKeepsItsOwnRowsAndLaterOnes() throws Exception {
        new DirectWrite(root, Rows.SCHEMA).write(Rows.batch(100, 110, 1));
        DirectWrite write = new DirectWrite(root, Rows.SCHEMA, "overwrite=true");
        WriteSpec spec = write.spec();
        List<Commit> last;
        OperatorSubtaskState state;
        try (DrivenPlanner planner = new DrivenPlanner(spec, true, null)) {
            assertThat(checkpoint(planner, 1, write.stage(spec, Rows.batch(0, 10, 1))))
                    .isEmpty();
            last = planner.end();
            state = planner.checkpoint(2);
        }
        DirectWrite.commit(spec, last);
        new DirectWrite(root, Rows.SCHEMA).write(Rows.batch(10, 20, 1));

        DirectWrite.commit(spec, last);
        try (DrivenPlanner planner = new DrivenPlanner(spec, true, state)) {
            DirectWrite.commit(spec, planner.end());
        }

        assertThat(out.ids()).containsExactlyInAnyOrderElementsOf(Rows.ids(0, 20));
    }

    @Test
    void anOverwriteIsFinishedTwiceFromOneSavepoint() throws Exception {
        new DirectWrite(root, Rows.SCHEMA).write(Rows.batch(100, 110, 1));
        DirectWrite write = new DirectWrite(root, Rows.SCHEMA, "overwrite=true");
        WriteSpec first = write.spec();
        OperatorSubtaskState savepoint;
        try (DrivenPlanner planner = new DrivenPlanner(first, true, null)) {
            planner.receive(write.stage(first, Rows.batch(0, 10, 1)));
            savepoint = planner.checkpoint(1);
        }

        for (int job = 0; job < 2; job++) {
            WriteSpec spec = write.spec();
            try (DrivenPlanner planner = new DrivenPlanner(spec, true, savepoint)) {
                planner.receive(write.stage(spec, Rows.batch(10, 20, 1)));
                DirectWrite.commit(spec, planner.end());
            }
            assertThat(out.ids()).containsExactlyInAnyOrderElementsOf(Rows.ids(0, 20));
        }
    }

    @Test
    void aJobWithoutCheckpointsThatRestartsAfterItsCommitAddsNothing() throws Exception {
        DirectWrite write = new DirectWrite(root, Rows.SCHEMA);
        WriteSpec spec = write.spec();
        DirectWrite.finish(spec, write.stage(spec, Rows.batch(0, 10, 1)));
        List<String> committed = out.all();

        DirectWrite.finish(spec, write.stage(spec, Rows.batch(0, 10, 1)));

        assertThat(out.all()).isEqualTo(committed).hasSize(1);
    }

    @Test
    void aFailedPlannerDeletesOnlyTheFilesThatNoCheckpointNames() throws Exception {
        DirectWrite write = new DirectWrite(root, Rows.SCHEMA, "overwrite=true");
        WriteSpec spec = write.spec();
        List<String> saved;
        try (DrivenPlanner planner = new DrivenPlanner(spec, true, null)) {
            checkpoint(planner, 1, write.stage(spec, Rows.batch(0, 10, 1)));
            saved = out.all();
            planner.receive(write.stage(spec, Rows.batch(10, 20, 1)));
        }

        assertThat(out.all()).isEqualTo(saved).hasSize(1);
    }

    @Test
    void waitingFilesAreNotRestoredIntoASinkOfOtherSettings() throws Exception {
        DirectWrite write = new DirectWrite(root, Rows.SCHEMA, "overwrite=true");
        WriteSpec spec = write.spec();
        try (DrivenPlanner planner = new DrivenPlanner(spec, true, null)) {
            planner.receive(write.stage(spec, Rows.batch(0, 10, 1)));
            OperatorSubtaskState state = planner.checkpoint(1);
            WriteSpec other = new DirectWrite(root, Rows.SCHEMA, "overwrite=true", "partition-by=k").spec();

            assertThatThrownBy(() -> new DrivenPlanner(other, true, state).close())
                    .hasMessageContainingAll("cannot resume", "keys []", "keys [k]");
        }
    }

    @Test
    void ofTwoJobsThatBeganInAnEmptyFolderTheSecondIsRefusedBeforeItsFilesAppear() throws Exception {
        DirectWrite late = new DirectWrite(root, Rows.SCHEMA);
        WriteSpec spec = late.spec();
        Written written = late.stage(spec, Rows.batch(10, 20, 1));
        TensorBatch narrower = Rows.batch(0, 10, 1).select("id", "k");
        new DirectWrite(root, narrower.schema()).write(narrower);

        assertThatThrownBy(() -> DirectWrite.finish(spec, written))
                .hasMessageContaining("column 'v' is missing there, and float32[8x8] in the sink");
        assertThat(out.ids()).isEqualTo(Rows.ids(0, 10));
    }

    private static List<Commit> checkpoint(DrivenPlanner planner, long id, Written written) throws Exception {
        planner.receive(written);
        planner.checkpoint(id);
        return planner.commits();
    }
}
