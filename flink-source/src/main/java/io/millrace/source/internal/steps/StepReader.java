package io.millrace.source.internal.steps;

import io.millrace.source.internal.reader.ReaderMetrics;
import io.millrace.source.internal.reader.StoppableReader;
import io.millrace.splits.internal.enumerator.StepEvents;
import io.millrace.splits.internal.state.WorkSerializer;
import io.millrace.splits.internal.steps.CountSplit;
import io.millrace.splits.internal.steps.GroupCount;
import io.millrace.splits.internal.steps.StepRead;
import io.millrace.splits.internal.steps.StepSplit;
import io.millrace.splits.internal.steps.Work;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.internal.gather.OutputArrays;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.Counter;
import org.jspecify.annotations.Nullable;

/**
 * A subtask's reader of planned steps, on the task's thread. It has one split decoded while it emits the one before,
 * and never holds more rows, which is why it does not queue its fetches as flink-connector-base would. Of remote files
 * it takes a third split, whose bytes are fetched meanwhile.
 */
final class StepReader<T> implements SourceReader<T, Work>, StoppableReader {
    private static final CompletableFuture<Void> AVAILABLE = CompletableFuture.completedFuture(null);

    /** What came of a piece of work. */
    private sealed interface Done {}

    private record Counts(CountSplit split, List<GroupCount> counts) implements Done {}

    private record Ready(StepSplit split, DecodedBatches batches, boolean looksAhead, Runnable giveBack)
            implements Done {}

    private final SourceReaderContext context;
    private final StepEmitter<T> emitter;
    private final WorkSerializer serializer;
    private final ReaderMetrics metrics;
    private final Counter records;
    private final OutputArrays arrays;
    private final StepWorker worker;

    /** By sequence, each as far as it has been emitted and without its contents: what a checkpoint holds. */
    private final NavigableMap<Long, StepSplit> unfinished = new TreeMap<>();

    private final List<Work> waiting = new ArrayList<>();
    private @Nullable CompletableFuture<Done> working;
    private @Nullable Ready emitting;
    private CompletableFuture<Void> news = new CompletableFuture<>();
    /** What the decoder's thread will be given next, if that is known. */
    private volatile @Nullable StepSplit following;

    /** Not before its first split is decoded, so that few splits still go round all readers. */
    private boolean asksAhead;

    private boolean started;
    private boolean ended;
    private boolean asked;
    private boolean noMoreSplits;

    StepReader(SourceReaderContext context, StepRead read, ReadableConfig options, StepEmitter<T> emitter) {
        this.context = context;
        this.emitter = emitter;
        serializer = new WorkSerializer(read.batching());
        metrics = new ReaderMetrics(context.metricGroup());
        records = context.metricGroup().getIOMetricGroup().getNumRecordsInCounter();
        arrays = emitter.releasesSplits() ? OutputArrays.reused() : OutputArrays.fresh();
        worker = new StepWorker(new StepDecoder(read, options, metrics.reads(), arrays), metrics);
    }

    @Override
    public void start() {
        started = true;
        askForContents(waiting);
        keepBusy();
    }

    private void askForContents(List<Work> splits) {
        for (Work work : splits) {
            if (work instanceof StepSplit split && split.contents() == null) {
                context.sendSourceEventToCoordinator(
                        new StepEvents.ContentsWanted(split.sequence(), split.from(), split.to()));
            }
        }
    }

    @Override
    public void addSplits(List<Work> splits) {
        for (Work work : splits) {
            if (work instanceof StepSplit split) {
                unfinished.put(split.sequence(), split.with(null));
            }
        }
        if (started) {
            // A HybridSource starts its reader before it hands over the restored splits.
            askForContents(splits);
        }
        waiting.addAll(splits);
        waiting.sort(Comparator.comparingLong(work -> work instanceof StepSplit split ? split.from() : -1));
        asked = false;
        keepBusy();
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        try {
            Work filled = serializer.deserialize(serializer.getVersion(), ((StepEvents.Filled) event).split());
            waiting.replaceAll(work -> work.splitId().equals(filled.splitId()) ? filled : work);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        keepBusy();
    }

    @Override
    public void notifyNoMoreSplits() {
        noMoreSplits = true;
        news.complete(null);
    }

    /** Starts on the next work if the worker is free, and asks for more if that is idle or can fetch it ahead. */
    private void keepBusy() {
        Work work = working == null && nextWork() != null ? waiting.remove(0) : null;
        following = nextWork() instanceof StepSplit split ? split : null;
        if (work != null) {
            working = worker.submit(decoder -> work instanceof CountSplit count
                    ? new Counts(count, decoder.count(count))
                    : new Ready(
                            (StepSplit) work,
                            decoder.decode((StepSplit) work, () -> following),
                            decoder.looksAhead(),
                            arrays.endRound()));
            news.complete(null);
        }
        if (waiting.isEmpty() && (working == null || asksAhead) && !asked && !noMoreSplits) {
            asked = true;
            context.sendSplitRequest();
        }
    }

    /** Null if none waits, or the first still lacks its contents. */
    private @Nullable Work nextWork() {
        return waiting.isEmpty() || (waiting.get(0) instanceof StepSplit split && split.contents() == null)
                ? null
                : waiting.get(0);
    }

    @Override
    public InputStatus pollNext(ReaderOutput<T> output) {
        if (emitting == null && working != null && working.isDone()) {
            take(working, output);
        }
        if (emitting == null) {
            ended = isFinished();
            return ended ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
        }
        TensorBatch batch = emitting.batches().next();
        StepSplit after = emitting.split().startingAt(emitting.batches().position());
        emitter.emit(batch, after, output);
        records.inc();
        metrics.emitted(batch, 0);
        if (after.isFinished()) {
            unfinished.remove(after.sequence());
            release(after, output);
            emitting.giveBack().run();
        } else {
            unfinished.put(after.sequence(), after.with(null));
        }
        emitting = emitting.batches().hasNext() ? emitting : null;
        return InputStatus.MORE_AVAILABLE;
    }

    private void take(CompletableFuture<Done> finished, ReaderOutput<T> output) {
        Done done;
        try {
            done = finished.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
        working = null;
        if (done instanceof Ready ready) {
            emitting = ready;
            asksAhead = ready.looksAhead();
            if (ready.batches().end() < ready.split().to()) {
                waiting.add(0, ready.split().startingAt(ready.batches().end()));
            }
        } else if (done instanceof Counts counts) {
            CountSplit split = counts.split();
            context.sendSourceEventToCoordinator(
                    new StepEvents.Counted(split.dataset(), split.first(), counts.counts()));
            release(split, output);
        }
        keepBusy();
    }

    /** Flink keeps an output for each split until it is released, used or not, and fails to release one that it lacks. */
    private static void release(Work work, ReaderOutput<?> output) {
        output.createOutputForSplit(work.splitId());
        output.releaseOutputForSplit(work.splitId());
    }

    private boolean isFinished() {
        return noMoreSplits && working == null && waiting.isEmpty();
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        // A HybridSource polls a reader that has ended for as long as it is available.
        if (emitting != null || (isFinished() && !ended)) {
            return AVAILABLE;
        } else if (working != null) {
            return working.handle((done, failure) -> null);
        } else if (news.isDone()) {
            news = new CompletableFuture<>();
        }
        return news;
    }

    @Override
    public long emittedRows() {
        return metrics.emittedRows();
    }

    @Override
    public boolean awaitsEnumerator() {
        return (asked && !noMoreSplits)
                || waiting.stream().anyMatch(work -> work instanceof StepSplit split && split.contents() == null);
    }

    @Override
    public List<Work> snapshotState(long checkpointId) {
        return List.copyOf(unfinished.values());
    }

    @Override
    public void pauseOrResumeSplits(Collection<String> toPause, Collection<String> toResume) {
        // All batches go to the reader's own output, which Flink holds back as a whole.
    }

    @Override
    public void close() throws IOException {
        working = null;
        emitting = null;
        worker.close();
    }
}
