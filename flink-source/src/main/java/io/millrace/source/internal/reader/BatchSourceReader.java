package io.millrace.source.internal.reader;

import io.millrace.source.internal.BatchEmitter;
import io.millrace.splits.internal.plan.DatasetRead;
import io.millrace.splits.internal.plan.RowSplit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.apache.flink.connector.base.source.reader.SingleThreadMultiplexSourceReaderBase;
import org.apache.flink.connector.base.source.reader.fetcher.SingleThreadFetcherManager;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;

/** A subtask's reader. It asks for a split whenever it has none, or sooner if it can read that ahead. It runs on the task's thread. */
public final class BatchSourceReader<T>
        extends SingleThreadMultiplexSourceReaderBase<Fetched, T, RowSplit, BatchSourceReader.Emitted>
        implements StoppableReader {
    /** A split as far as it has been emitted, which is what a checkpoint must hold. */
    static final class Emitted {
        private RowSplit split;

        Emitted(RowSplit split) {
            this.split = split;
        }
    }

    /** Flink ends a fetcher whenever it is idle. Ours is idle between any two splits, and has buffers worth keeping. */
    private static final class LastingFetcher extends SingleThreadFetcherManager<Fetched, RowSplit> {
        private boolean noMoreSplits;

        private final AtomicReference<BatchSplitReader> reader;

        LastingFetcher(
                Supplier<BatchSplitReader> newReader, AtomicReference<BatchSplitReader> reader, Configuration config) {
            super(
                    () -> {
                        BatchSplitReader made = newReader.get();
                        reader.set(made);
                        return made;
                    },
                    config);
            this.reader = reader;
        }

        Optional<BatchSplitReader> reader() {
            return Optional.ofNullable(reader.get());
        }

        @Override
        public boolean maybeShutdownFinishedFetchers() {
            return noMoreSplits && super.maybeShutdownFinishedFetchers();
        }
    }

    private final LastingFetcher fetcher;
    private final ReaderMetrics metrics;
    private final Runnable beforeAsking;
    private final boolean asksAhead;
    private boolean asked;

    private BatchSourceReader(
            LastingFetcher fetcher,
            RecordEmitter<Fetched, T, Emitted> emitter,
            SourceReaderContext context,
            ReaderMetrics metrics,
            Runnable beforeAsking,
            boolean asksAhead) {
        super(fetcher, emitter, context.getConfiguration(), context);
        this.asksAhead = asksAhead;
        this.beforeAsking = beforeAsking;
        this.fetcher = fetcher;
        this.metrics = metrics;
    }

    /** With {@code beforeAsking}, it asks only when it has no split left, as event time needs, and runs that first. */
    public static <T> BatchSourceReader<T> create(
            SourceReaderContext context,
            DatasetRead read,
            ReadableConfig options,
            BatchEmitter<T> emitter,
            @Nullable Runnable beforeAsking) {
        ReaderMetrics metrics = new ReaderMetrics(context.metricGroup());
        LastingFetcher fetcher = new LastingFetcher(
                () -> new BatchSplitReader(new RangeDecoder(read, options, metrics.reads()), metrics),
                new AtomicReference<>(),
                context.getConfiguration());
        RecordEmitter<Fetched, T, Emitted> recordEmitter = (fetched, output, state) -> {
            emitter.emit(fetched.batch(), fetched.after(), output);
            state.split = fetched.after();
            metrics.emitted(fetched.batch(), fetched.skippedRows());
            metrics.deleted(fetched.deletedRows());
        };

        return new BatchSourceReader<>(
                fetcher,
                recordEmitter,
                context,
                metrics,
                beforeAsking == null ? () -> {} : beforeAsking,
                beforeAsking == null);
    }

    @Override
    public void start() {
        requestIfIdle();
    }

    @Override
    protected void onSplitFinished(Map<String, Emitted> finished) {
        requestIfIdle();
    }

    private void requestIfIdle() {
        if (getNumberOfCurrentlyAssignedSplits() == 0) {
            metrics.unblocked();
            beforeAsking.run();
            ask();
        }
    }

    private void ask() {
        if (!asked) {
            asked = asksAhead;
            context.sendSplitRequest();
        }
    }

    @Override
    public InputStatus pollNext(ReaderOutput<T> output) throws Exception {
        InputStatus status = super.pollNext(output);
        int held = getNumberOfCurrentlyAssignedSplits();
        if (asksAhead
                && held > 0
                && held
                        <= fetcher.reader()
                                .map(BatchSplitReader::splitsWantedAhead)
                                .orElse(0)) {
            ask();
        }
        return status;
    }

    @Override
    public void addSplits(List<RowSplit> splits) {
        asked = false;
        super.addSplits(splits);
    }

    @Override
    public void close() throws Exception {
        fetcher.reader().ifPresent(BatchSplitReader::cancel);
        super.close();
        // Flink's task has a finalizer, and would keep the buffers through several collections.
        fetcher.reader.set(null);
    }

    /** Has Flink poll again, though nothing was fetched. */
    public void wakeUp() {
        fetcher.getQueue().notifyAvailable();
    }

    @Override
    public void notifyNoMoreSplits() {
        fetcher.noMoreSplits = true;
        super.notifyNoMoreSplits();
    }

    @Override
    public long emittedRows() {
        return metrics.emittedRows();
    }

    @Override
    public boolean awaitsEnumerator() {
        return (asked || getNumberOfCurrentlyAssignedSplits() == 0) && !fetcher.noMoreSplits;
    }

    @Override
    protected Emitted initializedState(RowSplit split) {
        return new Emitted(split);
    }

    @Override
    protected RowSplit toSplitType(String splitId, Emitted state) {
        return state.split;
    }
}
