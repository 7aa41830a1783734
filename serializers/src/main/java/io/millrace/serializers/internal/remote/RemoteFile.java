package io.millrace.serializers.internal.remote;

import static java.util.Objects.requireNonNull;

import io.millrace.serializers.internal.io.ByteSource;
import io.millrace.serializers.internal.io.Expectation;
import io.millrace.serializers.internal.io.StoredFile;
import io.millrace.serializers.internal.io.Wanted;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A remote file's bytes, from the blocks that were fetched ahead, or else by a request of their own. The lock of its
 * {@link ReadAhead} guards it.
 *
 * <p>Each request may find another version of the file. So no bytes are handed out before a status call that began after
 * they came has found the file unchanged. One such call proves all blocks that wait.
 */
final class RemoteFile implements ByteSource {
    /** Enough for a page's header and, as a rule, its repetition levels. */
    private static final int SCOUT_READ = 16 << 10;

    final StoredFile stored;
    final Set<Expected> expected = new LinkedHashSet<>();
    private final ReadAhead owner;
    private final List<Block> unproven = new ArrayList<>();
    private @Nullable Block awaited;
    private int fetching;
    private boolean proving;

    RemoteFile(ReadAhead owner, StoredFile stored) {
        this.owner = owner;
        this.stored = stored;
    }

    @Override
    public boolean readsAhead() {
        return true;
    }

    @Override
    public Expectation expect(Wanted wanted) {
        return owner.expect(this, wanted);
    }

    @Override
    public void read(long from, byte[] target, int at, int count) throws IOException {
        for (int done = 0; done < count; ) {
            done += readFront(from + done, target, at + done, count - done);
        }
    }

    /** Reads as many of some bytes as lie in one block or before the next, and returns their number. */
    private int readFront(long from, byte[] target, int at, int count) throws IOException {
        Expected holder = null;
        Block block = null;
        long end = from + count;
        byte[] bytes = null;
        synchronized (owner) {
            for (Iterator<Expected> each = expected.iterator(); block == null && each.hasNext(); ) {
                holder = each.next();
                block = holder.blockAt(from);
                end = Math.min(end, block == null ? holder.nextBlockAfter(from) : block.to);
            }
            if (block != null && owner.demand(requireNonNull(holder), block)) {
                bytes = await(block);
            }
        }
        int length = (int) (end - from);
        if (block != null && bytes != null) {
            // Only this thread drops blocks, so the copy needs no lock.
            System.arraycopy(bytes, (int) (from - block.from), target, at, length);
        } else {
            owner.call(() -> {
                owner.streams.read(stored, from, target, at, length);
                stored.checkUnchanged();
                return this;
            });
        }
        if (block != null) {
            synchronized (owner) {
                requireNonNull(holder).passed(from, end);
            }
        }
        return length;
    }

    private byte[] await(Block block) throws IOException {
        awaited = block;
        proveIfDue();
        owner.await(() -> block.state == Block.State.READY);
        awaited = null;
        if (block.failure != null) {
            throw ReadAhead.rethrown(block.failure);
        }
        return requireNonNull(block.bytes);
    }

    void fetch(Block block, byte[] bytes, long rank, boolean needsProof) {
        block.state = Block.State.FETCHING;
        fetching++;
        owner.workers.run(rank, () -> {
            Throwable failure = ReadAhead.failureOf(() -> {
                if (!isDropped(block)) {
                    owner.streams.read(stored, block.from, bytes, 0, block.length());
                }
                return this;
            });
            synchronized (owner) {
                fetching--;
                arrived(block, bytes, failure, needsProof);
                proveIfDue();
                owner.advance();
            }
        });
    }

    /** Whether a request for it or for its proof is queued or in flight. */
    boolean isOnItsWay(Block block) {
        return block.state == Block.State.FETCHING || (block.state == Block.State.UNPROVEN && proving);
    }

    private boolean isDropped(Block block) {
        synchronized (owner) {
            return block.state == Block.State.DROPPED;
        }
    }

    private void arrived(Block block, byte[] bytes, @Nullable Throwable failure, boolean needsProof) {
        if (block.state == Block.State.DROPPED) {
            owner.buffers.giveBack(bytes);
            return;
        }
        block.bytes = bytes;
        block.failure = failure;
        block.state = needsProof && failure == null ? Block.State.UNPROVEN : Block.State.READY;
        if (block.state == Block.State.UNPROVEN) {
            unproven.add(block);
        }
    }

    /** Waits for more blocks to share the call, unless one is needed, none is coming, or they hold up much memory. */
    private void proveIfDue() {
        unproven.removeIf(block -> block.state != Block.State.UNPROVEN);
        boolean needed = awaited != null && awaited.state == Block.State.UNPROVEN;
        if (!proving
                && !unproven.isEmpty()
                && (needed
                        || fetching == 0
                        || unproven.stream().mapToLong(Block::length).sum() >= owner.room() / 4)) {
            proving = true;
            owner.workers.run(Workers.URGENT, this::prove);
        }
    }

    private void prove() {
        List<Block> covered;
        synchronized (owner) {
            covered = List.copyOf(unproven);
        }
        Throwable failure = ReadAhead.failureOf(() -> {
            stored.checkUnchanged();
            return this;
        });
        synchronized (owner) {
            for (Block block : covered) {
                if (block.state == Block.State.UNPROVEN) {
                    block.failure = failure;
                    block.state = Block.State.READY;
                }
            }
            proving = false;
            proveIfDue();
            owner.advance();
        }
    }

    /** A source for one worker's thread, which reads a little more than it is asked for. */
    ByteSource forScout(Wanted.Proof proof) {
        return new ByteSource() {
            private byte[] bytes = new byte[0];
            private long start;

            @Override
            public void read(long from, byte[] target, int at, int count) throws IOException {
                if (from < start || from + count > start + bytes.length) {
                    byte[] fresh = new byte[(int) Math.max(count, Math.min(SCOUT_READ, stored.length() - from))];
                    owner.streams.read(stored, from, fresh, 0, fresh.length);
                    if (proof == Wanted.Proof.ALL) {
                        stored.checkUnchanged();
                    }
                    bytes = fresh;
                    start = from;
                }
                System.arraycopy(bytes, (int) (from - start), target, at, count);
            }
        };
    }

    @Override
    public void close() {
        synchronized (owner) {
            List.copyOf(expected).forEach(Expected::close);
        }
    }
}
