package io.millrace.serializers.internal.remote;

import static java.util.Objects.requireNonNull;

import io.millrace.serializers.internal.io.ByteSource;
import io.millrace.serializers.internal.io.ReadCounters;
import io.millrace.serializers.internal.io.Retry;
import io.millrace.serializers.internal.io.StoredFile;
import io.millrace.serializers.internal.io.Wanted;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Fetches what one reader expects to read of remote files, in that order, several requests at a time and within a budget
 * of memory. The reader's own thread never calls the store, and so can always be cancelled.
 *
 * <p>Its monitor guards all state of this package but the streams, and is never held during a call to the store.
 */
public final class ReadAhead implements AutoCloseable {
    /** The most requests in flight. */
    static final int REQUESTS = 16;

    private static final int STREAMS = 64;

    final Streams streams;
    final Workers workers;
    final Buffers buffers;
    final ReadCounters counters;
    private final long budget;

    /** Those with blocks that are not yet asked for, in the order of their ranks. */
    private final Set<Expected> queue = new LinkedHashSet<>();

    private long ranks = Workers.URGENT;
    private boolean news;
    private boolean cancelled;

    public ReadAhead(long budget, ReadCounters counters) {
        this.budget = budget;
        this.counters = counters;
        buffers = new Buffers(budget);
        streams = new Streams(STREAMS, counters);
        workers = new Workers(REQUESTS, streams::closeStale);
    }

    /** Makes no request. */
    public ByteSource open(StoredFile file) {
        return new RemoteFile(this, file);
    }

    /** Begins a call to the store, whose result {@link #join} gives. */
    public <T> CompletableFuture<T> begin(Retry.Call<T> call) {
        CompletableFuture<T> result = new CompletableFuture<>();
        workers.run(Workers.URGENT, () -> {
            Throwable failure = failureOf(() -> result.complete(call.run()));
            if (failure != null) {
                result.completeExceptionally(failure);
            }
            wake();
        });
        return result;
    }

    public <T> T join(CompletableFuture<T> result) throws IOException {
        await(result::isDone);
        try {
            return result.join();
        } catch (CompletionException e) {
            throw rethrown(requireNonNull(e.getCause()));
        }
    }

    <T> T call(Retry.Call<T> call) throws IOException {
        return join(begin(call));
    }

    synchronized Expected expect(RemoteFile file, Wanted wanted) {
        Expected expected = new Expected(this, file, ++ranks, wanted);
        file.expected.add(expected);
        queue.add(expected);
        wanted.scouts().forEach(scout -> workers.run(expected.rank, () -> expected.scout(scout)));
        advance();
        return expected;
    }

    /** What blocks may take before they are needed. The rest of the budget is for those that are needed out of turn. */
    long room() {
        return budget - budget / 8;
    }

    /** Asks for the next blocks as far as there is room, and wakes the reader. */
    synchronized void advance() {
        wake();
        for (Iterator<Expected> each = queue.iterator(); !cancelled && each.hasNext(); each.remove()) {
            Expected expected = each.next();
            for (Block block = expected.nextPlanned(); block != null; block = expected.nextPlanned()) {
                if (!admit(expected, block, room(), expected.rank)) {
                    return;
                }
            }
            if (expected.isScouting()) {
                return;
            }
        }
    }

    /** Sees to a block that the reader needs now. False if the budget has no room for it. */
    boolean demand(Expected expected, Block block) {
        return block.state != Block.State.PLANNED || admit(expected, block, budget, Workers.URGENT);
    }

    private boolean admit(Expected expected, Block block, long limit, long rank) {
        byte[] bytes = buffers.borrow(block.length(), limit);
        if (bytes != null) {
            counters.setReadAheadBytes(buffers.heldBytes());
            expected.file.fetch(block, bytes, rank, expected.proof != Wanted.Proof.NONE);
        }
        return bytes != null;
    }

    void drop(Block block) {
        block.state = Block.State.DROPPED;
        if (block.bytes != null) {
            buffers.giveBack(block.bytes);
            block.bytes = null;
        }
    }

    void forget(Expected expected) {
        queue.remove(expected);
        advance();
    }

    /** Waits on the reader's thread, and throws a {@link CancellationException} if that is interrupted or cancelled. */
    synchronized void await(BooleanSupplier condition) {
        try {
            while (!cancelled && !condition.getAsBoolean()) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            cancel();
        }
        if (cancelled) {
            throw new CancellationException("The reader is closing");
        }
    }

    /** Returns at once if anything has happened since the last call. */
    synchronized void awaitNews() {
        await(() -> news);
        news = false;
    }

    private synchronized void wake() {
        news = true;
        notifyAll();
    }

    /** Whatever goes wrong on a worker's thread belongs to the reader, which would otherwise wait for ever. */
    static @Nullable Throwable failureOf(Retry.Call<?> call) {
        try {
            call.run();
            return null;
        } catch (IOException | RuntimeException | Error e) {
            return e;
        }
    }

    static IOException rethrown(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof IOException checked ? checked : new IOException(failure.toString(), failure);
    }

    /** From any thread: ends the reader's present and later waits. */
    public synchronized void cancel() {
        cancelled = true;
        workers.interrupt();
        notifyAll();
    }

    @Override
    public void close() {
        cancel();
        streams.close();
        workers.close();
    }
}
