package io.millrace.cli.internal.export;

import io.millrace.cli.internal.job.LocalSink;
import io.millrace.tensors.TensorBatch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.apache.flink.api.java.tuple.Tuple3;
import org.jspecify.annotations.Nullable;

/**
 * Puts the batches of parallel readers back into the order of their splits, in bounded memory. A reader that runs too
 * far ahead waits. The reader of the split that is due never waits on the others, so there is no deadlock.
 *
 * <p>A record is its split's sequence, whether it is that split's last, and the rows.
 */
final class InOrderQueue implements LocalSink.Receiver<Tuple3<Long, Boolean, TensorBatch>> {
    private static final int MOST_DUE_BATCHES = 4;
    private static final int MOST_BATCHES = 256;

    private final long capacity;
    private final Map<Long, Deque<Tuple3<Long, Boolean, TensorBatch>>> waiting = new HashMap<>();
    private long due;
    private long bytes;
    private int batches;
    private boolean ended;
    private @Nullable Throwable failure;

    InOrderQueue(long capacity) {
        this.capacity = capacity;
    }

    @Override
    public synchronized void accept(Tuple3<Long, Boolean, TensorBatch> record) throws InterruptedException {
        Deque<Tuple3<Long, Boolean, TensorBatch>> queue =
                waiting.computeIfAbsent(record.f0, sequence -> new ArrayDeque<>());
        while (!ended
                && (record.f0 == due
                        ? queue.size() >= MOST_DUE_BATCHES
                        : bytes >= capacity || batches >= MOST_BATCHES)) {
            wait();
        }
        if (ended) {
            throw new InterruptedException("Nobody is reading any more");
        }
        queue.add(record);
        bytes += record.f2.sizeInBytes();
        batches++;
        notifyAll();
    }

    /** No more batches will come, or be taken. */
    synchronized void end(@Nullable Throwable cause) {
        ended = true;
        failure = cause;
        notifyAll();
    }

    /** The next batch, or null after the last. */
    synchronized @Nullable TensorBatch take() throws InterruptedException {
        while (failure == null) {
            Deque<Tuple3<Long, Boolean, TensorBatch>> queue = waiting.get(due);
            if (queue != null && !queue.isEmpty()) {
                Tuple3<Long, Boolean, TensorBatch> record = queue.remove();
                bytes -= record.f2.sizeInBytes();
                batches--;
                if (record.f1) {
                    waiting.remove(due++);
                }
                notifyAll();
                return record.f2;
            } else if (ended && waiting.isEmpty()) {
                return null;
            } else if (ended) {
                throw new IllegalStateException("The job ended without finishing split " + due);
            }
            wait();
        }
        throw new CompletionException(failure);
    }
}
