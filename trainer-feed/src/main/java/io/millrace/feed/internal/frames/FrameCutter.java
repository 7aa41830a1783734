package io.millrace.feed.internal.frames;

import io.millrace.tensors.TensorBatch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers one rank's consecutive batches into frames. */
public final class FrameCutter {
    private static final int COLUMNS_IN_A_FRAME = 10;

    private final List<TensorBatch> batches = new ArrayList<>();
    private long bytes;

    /** Returns the frame that this batch completes, if any. A batch that is {@code last} always completes one. */
    public @Nullable Frame add(TensorBatch batch, boolean last) {
        batches.add(batch);
        bytes += batch.sizeInBytes();
        // Python pays for each column of each frame, so a frame of many columns may be up to four times as large.
        int scale = Math.min(4, 1 + batch.schema().size() / COLUMNS_IN_A_FRAME);
        if (!last && !Frame.isFull(batches.size(), bytes / scale)) {
            return null;
        }
        Frame frame = new Frame(batches);
        batches.clear();
        bytes = 0;
        return frame;
    }
}
