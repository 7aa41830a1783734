package io.millrace.operators.internal;

import io.millrace.tensors.TensorBatch;
import java.util.List;
import java.util.function.Consumer;

/** Something that holds rows back and gives them out later. It knows nothing of Flink, and is not thread-safe. */
public interface RowBuffer {
    /** Takes a batch, and emits whatever is then due. */
    void add(TensorBatch batch, Consumer<TensorBatch> output);

    /** Emits everything, at the end of the input. */
    void flush(Consumer<TensorBatch> output);

    /** The rows held, as batches that each stand alone, so that any subtask can restore any of them. */
    List<TensorBatch> snapshot();

    /** Takes a batch of a snapshot, without emitting. */
    void restore(TensorBatch batch);
}
