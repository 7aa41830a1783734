package io.millrace.sink.internal.commit;

import io.millrace.serializers.DatasetException;
import io.millrace.sink.internal.WriteMode;
import io.millrace.sink.internal.WriteSpec;
import io.millrace.sink.internal.staging.PartNames;
import io.millrace.sink.internal.staging.StagedFile;
import io.millrace.sink.internal.staging.Staging;
import io.millrace.splits.internal.discovery.OutputFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableWithLineage;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.util.SimpleVersionedListState;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Gathers the files of all writers into commits. An append with checkpoints has one for each checkpoint. Any other write
 * has a single one when the input ends, so a job that fails before that leaves the dataset as it was.
 */
public final class CommitPlanner extends AbstractStreamOperator<CommittableMessage<Commit>>
        implements OneInputStreamOperator<CommittableMessage<Written>, CommittableMessage<Commit>>, BoundedOneInput {
    private static final long serialVersionUID = 1L;

    private final WriteSpec spec;
    private final boolean checkpointsEnabled;

    private transient ListState<PlannerState> state;
    private transient List<StagedFile> held;

    /** How many of the held files a checkpoint or savepoint may name. */
    private transient int saved;

    private transient String attempt;
    private transient String run;
    private transient boolean streaming;
    private transient boolean committed;
    private transient boolean ended;
    private transient long commits;
    private transient long lastCheckpoint;

    public CommitPlanner(WriteSpec spec, boolean checkpointsEnabled) {
        this.spec = spec;
        this.checkpointsEnabled = checkpointsEnabled;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        held = new ArrayList<>();
        attempt = UUID.randomUUID().toString().replace("-", "");
        run = PartNames.run(spec, attempt);
        streaming = getContainingTask().getEnvironment().getJobType() != JobType.BATCH;
        lastCheckpoint = context.getRestoredCheckpointId().orElse(0);
        state = new SimpleVersionedListState<>(
                context.getOperatorStateStore()
                        .getListState(new ListStateDescriptor<>("commits", BytePrimitiveArraySerializer.INSTANCE)),
                new PlannerStateSerializer());
        for (PlannerState restored : state.get()) {
            restore(restored);
        }
    }

    private void restore(PlannerState restored) {
        if (restored.sink().equals(spec.identity())) {
            held.addAll(restored.held());
            saved = held.size();
            committed = restored.committed();
            ended = restored.ended();
        } else if (!restored.held().isEmpty() || spec.mode() != WriteMode.APPEND) {
            throw new DatasetException("The sink cannot resume from this state: it was to " + restored.sink()
                    + ", and is now to " + spec.identity() + ". Restore the old settings, or start without the state.");
        }
    }

    @Override
    public void processElement(StreamRecord<CommittableMessage<Written>> element) {
        if (element.getValue() instanceof CommittableWithLineage<Written> message) {
            run = message.getCommittable().run();
            held.addAll(message.getCommittable().files());
        }
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) {
        if (!isCheckpointed()) {
            // The committer does not hear that a savepoint is complete, and some Flinks would pass over a later id.
            return;
        }
        lastCheckpoint = checkpointId;
        if ((spec.mode() == WriteMode.APPEND || ended) && !held.isEmpty()) {
            emit(checkpointId, false, List.of());
        }
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        saved = held.size();
        state.update(List.of(new PlannerState(spec.identity(), List.copyOf(held), committed, ended)));
    }

    /** A job that is restored from its last checkpoint ends again, and must not replace its own output by nothing. */
    @Override
    public void endInput() throws IOException {
        List<String> replaced = List.of();
        if (!ended && (spec.mode() != WriteMode.APPEND || (held.isEmpty() && !committed))) {
            OutputFolder folder = OutputFolder.list(spec.root());
            Replacement replacement = Replacement.of(spec, folder, held);
            replaced = replacement.paths();
            if (held.isEmpty() && !replacement.keepsData()) {
                held.add(Placeholder.stage(spec, new PartNames(run, 0)));
            }
        }
        ended = true;
        emit(lastCheckpoint + 1, true, replaced);
    }

    /** In batch execution another attempt reads the same files again. In streaming the writers start over. */
    @Override
    public void close() throws Exception {
        try {
            if (streaming && held.size() > saved) {
                new Staging(spec.root())
                        .discard(held.stream().skip(saved).map(StagedFile::path).toList());
            }
        } finally {
            super.close();
        }
    }

    private boolean isCheckpointed() {
        return checkpointsEnabled && streaming;
    }

    private void emit(long checkpointId, boolean last, List<String> replaced) {
        Commit commit =
                new Commit(spec.root(), run, attempt, ++commits, last, isCheckpointed(), List.copyOf(held), replaced);
        held.clear();
        saved = 0;
        committed = true;
        Committables.only(commit, checkpointId).forEach(message -> output.collect(new StreamRecord<>(message)));
    }
}
