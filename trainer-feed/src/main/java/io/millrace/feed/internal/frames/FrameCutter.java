package io.millrace.feed.internal.frames;

import io.millrace.tensors.TensorBatch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers one rank's consecutive batches into frames. */
public final class FrameCutter {
    private final List<TensorBatch> batches = new ArrayList<>();
    private long bytes;

    /** Returns the frame that this batch completes, if any. A batch that is {@code last} always completes one. */
    public @Nullable Frame add(TensorBatch batch, boolean last) {
        batches.add(batch);
        bytes += batch.sizeInBytes();
        if (!last && !Frame.isFull(batches.size(), bytes)) {
            return null;
        }
        Frame frame = new Frame(batches);
        batches.clear();
        bytes = 0;
        return frame;
    }
}
