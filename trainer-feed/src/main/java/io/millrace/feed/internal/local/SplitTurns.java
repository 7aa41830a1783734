package io.millrace.feed.internal.local;

import io.millrace.feed.internal.frames.Frame;
import io.millrace.feed.internal.frames.FrameCutter;
import io.millrace.tensors.TensorBatch;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Lets parallel readers send their frames in the order of their splits, each on its own thread. A reader whose split is not
 * due holds its frames back, and waits once they are many or the split is through. Splits are dealt in their order, so the
 * reader of the due one never waits for another.
 */
public final class SplitTurns {
    /** Sends a frame. It is called by one thread at a time, and may block. */
    @FunctionalInterface
    public interface Sender {
        void send(long split, Frame frame) throws IOException, InterruptedException;
    }

    /** What one split's reader has not sent yet. Only its thread touches this. */
    private static final class Held {
        private final FrameCutter cutter = new FrameCutter();
        private final Deque<Frame> frames = new ArrayDeque<>();
        private long bytes;
    }

    private final long mostHeldBytes;
    private final Sender sender;
    private final Map<Long, Held> splits = new ConcurrentHashMap<>();
    private volatile long due;

    public SplitTurns(long mostHeldBytes, Sender sender) {
        this.mostHeldBytes = mostHeldBytes;
        this.sender = sender;
    }

    /** Takes the next batch of a split. Splits are numbered from 0. */
    public void add(long split, TensorBatch batch, boolean last) throws IOException, InterruptedException {
        Held held = splits.computeIfAbsent(split, key -> new Held());
        Frame frame = held.cutter.add(batch, last);
        if (frame == null) {
            return;
        }
        held.frames.add(frame);
        held.bytes += frame.size();
        if (due != split && !last && held.bytes < mostHeldBytes) {
            return;
        }
        awaitTurn(split);
        while (!held.frames.isEmpty()) {
            sender.send(split, held.frames.remove());
        }
        held.bytes = 0;
        if (last) {
            splits.remove(split);
            pass(split);
        }
    }

    private synchronized void awaitTurn(long split) throws InterruptedException {
        while (due != split) {
            wait();
        }
    }

    private synchronized void pass(long split) {
        due = split + 1;
        notifyAll();
    }
}
