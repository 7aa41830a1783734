package io.millrace.cli.internal.job;

import io.millrace.operators.internal.batch.Batcher;
import io.millrace.operators.internal.shuffle.ShuffleBuffer;
import io.millrace.source.internal.ReadOptions;
import io.millrace.tensors.TensorBatch;
import java.util.function.Consumer;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Shuffles and batches one ordered stream on the caller's thread, with the buffers that the operators use. Given the
 * splits in their planned order, its batches are the same at any parallelism.
 */
public final class SingleStream {
    private final @Nullable ShuffleBuffer shuffle;
    private final Batcher batcher;
    private final Consumer<TensorBatch> output;
    private long dropped;

    public SingleStream(ReadJob job, Consumer<TensorBatch> output) {
        Configuration options = job.options();
        int size = options.get(ReadOptions.BATCH_SIZE);
        this.output = output;
        shuffle = job.shuffles()
                ? new ShuffleBuffer(
                        options.get(ReadOptions.SHUFFLE_MEMORY).getBytes(), options.get(ReadOptions.SEED), 0, size)
                : null;
        batcher = new Batcher(size, options.get(ReadOptions.LAST_BATCH), () -> 0, rows -> dropped += rows);
    }

    public void add(TensorBatch batch) {
        if (batch.rowCount() == 0) {
            return;
        } else if (shuffle == null) {
            batcher.add(batch, output);
        } else {
            shuffle.add(batch, piece -> batcher.add(piece, output));
        }
    }

    /** Emits what is left, and returns the rows that were dropped from last batches. */
    public long finish() {
        if (shuffle != null) {
            shuffle.flush(piece -> batcher.add(piece, output));
        }
        batcher.flush(output);
        return dropped;
    }
}
