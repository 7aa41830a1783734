package io.millrace.feed.internal.planned;

import io.millrace.feed.internal.frames.Frame;
import io.millrace.tensors.TensorBatch;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What one subtask holds for the ranks. Its batches come by step and then by rank, and are cut into frames for all ranks
 * at the same step. So the subtask only ever waits for steps that every rank can already take, and ranks that wait for one
 * another at each step cannot block it.
 */
final class RankQueues {
    /** In place of a first step, for a rank that is not served. */
    static final long NEVER = Long.MAX_VALUE;

    /** Up to twice this is held: what is queued, and what is gathered meanwhile. */
    static final long QUEUED_BYTES = 16 << 20;

    /** The batches of a frame. */
    record Piece(long split, List<TensorBatch> batches, long bytes) {
        long step() {
            return batches.get(0).step();
        }
    }

    private final Map<Integer, Deque<Piece>> queues = new HashMap<>();
    private final Set<Integer> opened = new HashSet<>();
    private long[] from = {};
    private long served;
    private long queuedBytes;
    private int queuedPieces;
    private @Nullable Exception failure;

    // Only the task's thread touches these.
    private final Map<Integer, List<TensorBatch>> gathered = new HashMap<>();
    private long gatheredBytes;
    private int gatheredSteps;

    /** Sets each rank's first step. Its earlier batches are passed over. */
    synchronized void begin(long[] firstSteps) {
        from = firstSteps.clone();
        served = Arrays.stream(from).filter(step -> step != NEVER).count();
        notifyAll();
    }

    /** Takes the subtask's next batch, and waits if the ranks are behind. */
    void add(long split, TensorBatch batch, boolean endsSplit, UnaryOperator<TensorBatch> transform)
            throws IOException, InterruptedException {
        if (isWanted(batch)) {
            TensorBatch result = transform.apply(batch);
            gathered.computeIfAbsent(batch.rank(), rank -> new ArrayList<>()).add(result);
            gatheredBytes += result.sizeInBytes();
        }
        boolean endsStep = batch.rank() == batch.worldSize() - 1;
        gatheredSteps += endsStep ? 1 : 0;
        if (endsSplit
                || (endsStep
                        && (gatheredBytes >= QUEUED_BYTES
                                || Frame.isFull(gatheredSteps, gatheredBytes / Math.max(1, gathered.size()))))) {
            enqueue(split, endsSplit);
        }
    }

    /** With nobody to serve it waits, or the job would read for ever. */
    private synchronized boolean isWanted(TensorBatch batch) throws IOException, InterruptedException {
        while (served == 0) {
            await();
        }
        return batch.step() >= from[batch.rank()];
    }

    private synchronized void enqueue(long split, boolean endsSplit) throws IOException, InterruptedException {
        while (queuedBytes >= QUEUED_BYTES) {
            await();
        }
        gathered.forEach((rank, batches) -> {
            if (from[rank] != NEVER) {
                Piece piece = new Piece(
                        split,
                        batches,
                        batches.stream().mapToLong(TensorBatch::sizeInBytes).sum());
                queueOf(rank).add(piece);
                queuedBytes += piece.bytes();
                queuedPieces++;
            }
        });
        gathered.clear();
        gatheredBytes = 0;
        gatheredSteps = 0;
        notifyAll();
        // A batch is a view of its whole window, and the reader loads a third window as soon as this returns.
        while (endsSplit && queuedPieces > 0) {
            await();
        }
        check();
    }

    /** What a rank has taken is gone, so it can open its stream only once. */
    synchronized void open(int rank) {
        if (rank < 0 || rank >= from.length || from[rank] == NEVER || !opened.add(rank)) {
            throw new IllegalArgumentException(
                    "The ticket of rank " + rank + " was used already, or never given. Ask the server again.");
        }
    }

    synchronized boolean has(int rank) {
        return !queueOf(rank).isEmpty();
    }

    synchronized Piece take(int rank) throws IOException, InterruptedException {
        while (queueOf(rank).isEmpty()) {
            await();
        }
        return remove(rank);
    }

    /** Passes over a rank's batches from now on. */
    synchronized void release(int rank) {
        served -= from[rank] == NEVER ? 0 : 1;
        from[rank] = NEVER;
        while (!queueOf(rank).isEmpty()) {
            remove(rank);
        }
    }

    /** The ranks that have yet to take a step before this one. */
    synchronized List<Integer> ranksBefore(long step) {
        return queues.entrySet().stream()
                .filter(queue -> !queue.getValue().isEmpty()
                        && queue.getValue().element().step() < step)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Ends every wait, now and later. The first cause stays. */
    synchronized void fail(Exception cause) {
        failure = failure == null ? cause : failure;
        notifyAll();
    }

    private Deque<Piece> queueOf(int rank) {
        return queues.computeIfAbsent(rank, key -> new ArrayDeque<>());
    }

    private Piece remove(int rank) {
        Piece piece = queueOf(rank).remove();
        boolean wasFull = queuedBytes >= QUEUED_BYTES;
        queuedBytes -= piece.bytes();
        queuedPieces--;
        if (queuedPieces == 0 || (wasFull && queuedBytes < QUEUED_BYTES)) {
            notifyAll();
        }
        return piece;
    }

    @SuppressWarnings("WaitNotInLoop") // Every caller loops.
    private void await() throws IOException, InterruptedException {
        check();
        wait();
    }

    private void check() throws IOException {
        if (failure != null) {
            throw new IOException(failure.getMessage(), failure);
        }
    }
}
