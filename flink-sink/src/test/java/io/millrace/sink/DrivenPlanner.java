package io.millrace.sink;

import io.millrace.sink.internal.WriteSpec;
import io.millrace.sink.internal.commit.Commit;
import io.millrace.sink.internal.commit.CommitPlanner;
import io.millrace.sink.internal.commit.CommitSerializer;
import io.millrace.sink.internal.commit.Written;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessageTypeInfo;
import org.apache.flink.streaming.api.connector.sink2.CommittableWithLineage;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;

/** One attempt of a sink's commit planner. */
public final class DrivenPlanner implements AutoCloseable {
    private final CommitPlanner planner;
    private final OneInputStreamOperatorTestHarness<CommittableMessage<Written>, CommittableMessage<Commit>> harness;

    /** The state may be null. */
    public DrivenPlanner(WriteSpec spec, boolean checkpoints, OperatorSubtaskState state) throws Exception {
        planner = new CommitPlanner(spec, checkpoints);
        harness = new OneInputStreamOperatorTestHarness<>(planner);
        harness.setup(
                CommittableMessageTypeInfo.of(CommitSerializer::new).createSerializer(new SerializerConfigImpl()));
        if (state != null) {
            harness.initializeState(state);
        }
        harness.open();
    }

    public void receive(Written written) throws Exception {
        harness.processElement(new CommittableWithLineage<>(written, 1, 0), 0);
    }

    public OperatorSubtaskState checkpoint(long id) throws Exception {
        harness.prepareSnapshotPreBarrier(id);
        return harness.snapshot(id, 0);
    }

    public List<Commit> end() throws IOException {
        planner.endInput();
        return commits();
    }

    /** Ends the input, and returns the checkpoint that the last commit is for. */
    public long checkpointOfEnd() throws IOException {
        planner.endInput();
        return harness.extractOutputValues().get(0).getCheckpointId();
    }

    /** Those since the last call. */
    public List<Commit> commits() {
        List<Commit> commits = new ArrayList<>();
        for (CommittableMessage<Commit> message : harness.extractOutputValues()) {
            if (message instanceof CommittableWithLineage<Commit> commit) {
                commits.add(commit.getCommittable());
            }
        }
        harness.getOutput().clear();
        return commits;
    }

    @Override
    public void close() throws Exception {
        harness.close();
    }
}
