package io.millrace.feed.internal.stream;

import io.millrace.feed.internal.frames.Frame;
import io.millrace.tensors.TensorBatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A subtask's batches until a trainer has had them. Each goes to one reader, and to another if that one goes first. */
final class Backlog {
    /** The frames that one reader may hold without having had them. */
    static final int AHEAD_FRAMES = 4;

    /** A connection, and the frames that it was sent but has not confirmed. */
    static final class Reader {
        private final Deque<List<TensorBatch>> unconfirmed = new ArrayDeque<>();
    }

    private final long mostBytes;
    private final Deque<TensorBatch> unsent = new ArrayDeque<>();
    private final Set<Reader> readers = new LinkedHashSet<>();
    private long unsentBytes;
    private boolean inputEnded;
    private boolean endWasRead;

    Backlog(long mostBytes, Collection<TensorBatch> restored) {
        this.mostBytes = mostBytes;
        unsent.addAll(restored);
        unsentBytes = restored.stream().mapToLong(Backlog::weight).sum();
    }

    /** A batch of a few rows, or of none, takes more than its values. */
    private static long weight(TensorBatch batch) {
        return batch.sizeInBytes() + 128L * (1 + batch.schema().size());
    }

    /** Waits while the buffer is full. What readers hold does not count, so one that stalls keeps nothing from the others. */
    synchronized void add(TensorBatch batch) throws InterruptedException {
        while (unsentBytes >= mostBytes) {
            wait();
        }
        unsent.add(batch);
        unsentBytes += weight(batch);
        notifyAll();
    }

    synchronized Reader join() {
        Reader reader = new Reader();
        readers.add(reader);
        return reader;
    }

    synchronized boolean hasUnsent() {
        return !unsent.isEmpty();
    }

    /** A reader's next frame, of what is there by now; empty once the input has ended and all of it is confirmed. */
    synchronized List<TensorBatch> take(Reader reader) throws InterruptedException {
        while (unsent.isEmpty() || reader.unconfirmed.size() >= AHEAD_FRAMES) {
            if (inputEnded && held().isEmpty()) {
                return List.of();
            }
            wait();
        }
        int share = Math.max(1, unsent.size() / readers.size());
        List<TensorBatch> batches = new ArrayList<>();
        for (long bytes = 0; batches.size() < share && !Frame.isFull(batches.size(), bytes); ) {
            TensorBatch batch = unsent.remove();
            batches.add(batch);
            bytes += batch.sizeInBytes();
            unsentBytes -= weight(batch);
        }
        reader.unconfirmed.add(batches);
        notifyAll();
        return batches;
    }

    /** Forgets a reader's oldest frame. */
    synchronized void confirm(Reader reader) {
        reader.unconfirmed.poll();
        notifyAll();
    }

    /** Puts back what a reader has not confirmed. */
    synchronized void leave(Reader reader, boolean sawEnd) {
        while (!reader.unconfirmed.isEmpty()) {
            List<TensorBatch> batches = reader.unconfirmed.removeLast();
            for (int i = batches.size() - 1; i >= 0; i--) {
                unsent.addFirst(batches.get(i));
                unsentBytes += weight(batches.get(i));
            }
        }
        readers.remove(reader);
        endWasRead |= sawEnd;
        notifyAll();
    }

    /** All that is not confirmed, for a checkpoint. */
    synchronized List<TensorBatch> held() {
        List<TensorBatch> held = new ArrayList<>();
        readers.forEach(reader -> reader.unconfirmed.forEach(held::addAll));
        held.addAll(unsent);
        return held;
    }

    /** Waits until all is confirmed, and the readers, at least one, have been told that it was all. */
    synchronized void finish() throws InterruptedException {
        inputEnded = true;
        notifyAll();
        while (!endWasRead || !readers.isEmpty()) {
            wait();
        }
    }
}
