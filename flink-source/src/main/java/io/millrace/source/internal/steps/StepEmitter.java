package io.millrace.source.internal.steps;

import io.millrace.splits.internal.steps.StepSplit;
import io.millrace.tensors.TensorBatch;
import java.io.Serializable;
import org.apache.flink.api.connector.source.SourceOutput;

/** Turns planned batches into the source's records. It runs on the task's thread. */
@FunctionalInterface
public interface StepEmitter<T> extends Serializable {
    /** Emits the batch just before the split's position. */
    void emit(TensorBatch batch, StepSplit split, SourceOutput<T> output);

    /** Whether nothing downstream refers to a split's batches once its last is emitted, so that their arrays can be reused. */
    default boolean releasesSplits() {
        return false;
    }
}
