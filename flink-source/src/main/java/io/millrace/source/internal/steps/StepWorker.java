package io.millrace.source.internal.steps;

import static java.util.Objects.requireNonNull;

import io.millrace.source.internal.reader.ReaderMetrics;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The thread on which a reader decodes and counts, one piece of work at a time. The task's thread calls every method. */
final class StepWorker implements AutoCloseable {
    private static final int CLOSE_SECONDS = 30;

    private final ExecutorService thread;
    /** Null once closed. Flink's task has a finalizer, so all that it refers to outlives it by several collections. */
    private @Nullable StepDecoder decoder;

    private final ReaderMetrics metrics;
    private Future<?> running = CompletableFuture.completedFuture(null);

    StepWorker(StepDecoder decoder, ReaderMetrics metrics) {
        this.decoder = decoder;
        this.metrics = metrics;
        String name = "Millrace decoder for " + Thread.currentThread().getName();
        thread = Executors.newSingleThreadExecutor(work -> new Thread(work, name));
    }

    <T> CompletableFuture<T> submit(Function<StepDecoder, T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        StepDecoder open = requireNonNull(decoder);
        running = thread.submit(() -> {
            long start = System.nanoTime();
            metrics.unblocked();
            try {
                T value = work.apply(open);
                metrics.fetched(System.nanoTime() - start);
                result.complete(value);
            } catch (RuntimeException | Error e) {
                result.completeExceptionally(e);
            }
        });
        return result;
    }

    @Override
    public void close() throws IOException {
        if (decoder == null) {
            return;
        }
        running.cancel(true);
        thread.execute(decoder::close);
        decoder = null;
        thread.shutdown();
        try {
            if (!thread.awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS)) {
                throw new IOException("A read from the file system did not return within " + CLOSE_SECONDS
                        + " seconds of being cancelled.");
            }
        } catch (InterruptedException e) {
            // The thread ends by itself, and the task is in a hurry.
            Thread.currentThread().interrupt();
        }
    }
}
