package io.millrace.source.internal.converted;

import io.millrace.source.ConvertedSource.Conversion;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;

/**
 * Polls a reader for as long as it has records at hand, and emits them as batches before it returns. So a checkpoint,
 * which comes between polls, finds nothing here. For the task's thread.
 */
final class ConvertingReader<T, S extends SourceSplit> implements SourceReader<TensorBatch, S> {
    /** A reader that works for each record must not keep the earlier ones, or a checkpoint, waiting. */
    static final long LONGEST_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final SourceReader<T, S> reader;
    private final LongSupplier nanos;
    private final Gatherer<T> gatherer;
    private final SplitPauses pauses;
    private final @Nullable ColumnTime time;

    ConvertingReader(
            SourceReader<T, S> reader,
            TensorSchema schema,
            Conversion<? super T> conversion,
            @Nullable TimeColumn column,
            LongSupplier nanos) {
        this.reader = reader;
        this.nanos = nanos;
        time = column == null ? null : new ColumnTime(column, nanos);
        pauses = new SplitPauses(reader);
        gatherer = new Gatherer<>(schema, conversion, time, pauses);
    }

    @Override
    public InputStatus pollNext(ReaderOutput<TensorBatch> output) throws Exception {
        gatherer.begin(output);
        if (time != null) {
            time.beginPoll(output);
        }
        long start = nanos.getAsLong();
        InputStatus status;
        long records;
        do {
            records = gatherer.records();
            status = reader.pollNext(gatherer);
        } while (gatherer.records() > records
                && gatherer.wantsMore()
                && hasMore(status)
                && nanos.getAsLong() - start < LONGEST_POLL_NANOS);
        gatherer.flush();
        if (time != null) {
            time.endPoll(output, status == InputStatus.END_OF_INPUT);
        }
        return status;
    }

    /** A rate-limited reader says after each record that it has nothing, and is available again at once. */
    private boolean hasMore(InputStatus status) {
        return status == InputStatus.MORE_AVAILABLE
                || (status == InputStatus.NOTHING_AVAILABLE
                        && reader.isAvailable().isDone());
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return time == null ? reader.isAvailable() : time.orDue(reader.isAvailable());
    }

    @Override
    public void start() {
        reader.start();
    }

    @Override
    public void addSplits(List<S> splits) {
        if (time != null) {
            splits.forEach(split -> time.added(split.splitId()));
        }
        reader.addSplits(splits);
        splits.forEach(split -> pauses.added(split.splitId()));
    }

    @Override
    public void pauseOrResumeSplits(Collection<String> toPause, Collection<String> toResume) {
        pauses.pauseOrResume(toPause, toResume);
        if (time != null) {
            time.pauseOrResume(toPause, toResume);
        }
    }

    @Override
    public void notifyNoMoreSplits() {
        reader.notifyNoMoreSplits();
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        reader.handleSourceEvents(event);
    }

    @Override
    public List<S> snapshotState(long checkpointId) {
        return reader.snapshotState(checkpointId);
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) throws Exception {
        reader.notifyCheckpointComplete(checkpointId);
    }

    @Override
    public void notifyCheckpointAborted(long checkpointId) throws Exception {
        reader.notifyCheckpointAborted(checkpointId);
    }

    @Override
    public void close() throws Exception {
        if (time != null) {
            time.close();
        }
        reader.close();
    }
}
