package io.millrace.e2e.cluster;

import io.millrace.tensors.TensorBatch;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.testutils.junit.SharedObjectsExtension;
import org.apache.flink.testutils.junit.SharedReference;

/** The end of a job. It keeps batches in Flink's state, and shows a subtask's only once its input has ended. */
public final class Ledger {
    /** Runs on a task's thread before a batch is kept, and may block or fail there. */
    public interface Hook {
        void accept(TensorBatch batch) throws Exception;
    }

    private final Map<Integer, List<TensorBatch>> finished = new ConcurrentHashMap<>();
    private final AtomicLong restoredRows = new AtomicLong();
    private volatile long watermark = Long.MIN_VALUE;
    private volatile Hook hook = batch -> {};

    public SingleOutputStreamOperator<Void> attachTo(DataStream<TensorBatch> batches, SharedObjectsExtension shared) {
        return batches.transform("Ledger", Types.VOID, new Keeper(shared.add(this), batches.getType()))
                .uid("ledger");
    }

    public void onBatch(Hook newHook) {
        hook = newHook;
    }

    public Collection<List<TensorBatch>> bySubtask() {
        return finished.values();
    }

    public List<TensorBatch> batches() {
        return finished.values().stream().flatMap(List::stream).toList();
    }

    /** The rows that came back from checkpoints and savepoints. */
    public long restoredRows() {
        return restoredRows.get();
    }

    public long watermark() {
        return watermark;
    }

    private static final class Keeper extends AbstractStreamOperator<Void>
            implements OneInputStreamOperator<TensorBatch, Void>, BoundedOneInput {
        private final SharedReference<Ledger> ledger;
        private final TypeInformation<TensorBatch> type;
        private transient ListState<TensorBatch> kept;

        Keeper(SharedReference<Ledger> ledger, TypeInformation<TensorBatch> type) {
            this.ledger = ledger;
            this.type = type;
        }

        @Override
        public void initializeState(StateInitializationContext context) throws Exception {
            kept = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("kept", type));
            kept.get().forEach(batch -> ledger.get().restoredRows.addAndGet(batch.rowCount()));
        }

        @Override
        public void processElement(StreamRecord<TensorBatch> element) throws Exception {
            ledger.get().hook.accept(element.getValue());
            kept.add(element.getValue());
        }

        @Override
        public void processWatermark(Watermark mark) {
            ledger.get().watermark = mark.getTimestamp();
        }

        @Override
        public void endInput() throws Exception {
            List<TensorBatch> batches = new ArrayList<>();
            kept.get().forEach(batches::add);
            ledger.get().finished.put(getRuntimeContext().getTaskInfo().getIndexOfThisSubtask(), batches);
        }
    }
}
