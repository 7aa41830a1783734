package io.millrace.serializers.internal.remote;

import io.millrace.serializers.internal.io.ByteRange;
import io.millrace.serializers.internal.io.ByteSource;
import io.millrace.serializers.internal.io.Expectation;
import io.millrace.serializers.internal.io.Wanted;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The blocks of one expectation, and how far the reader has come in each of its ranges. The lock of its {@link ReadAhead} guards it. */
final class Expected implements Expectation {
    /** A decoder that has looked at the front of a page may go back to its header. */
    private static final int LOOK_BACK = 64 << 10;

    /** A range, with those of its blocks that the reader has not passed. */
    private record Lane(ByteRange range, Deque<Block> blocks) {}

    final RemoteFile file;
    final long rank;
    final Wanted.Proof proof;
    private final ReadAhead owner;
    private final List<ByteRange> found;
    private final NavigableMap<Long, Block> blocks = new TreeMap<>();
    private final NavigableMap<Long, Lane> lanes = new TreeMap<>();
    private final Deque<Block> planned = new ArrayDeque<>();
    private int scoutsLeft;

    private boolean closed;

    Expected(ReadAhead owner, RemoteFile file, long rank, Wanted wanted) {
        this.owner = owner;
        this.file = file;
        this.rank = rank;
        proof = wanted.proof();
        found = new ArrayList<>(wanted.ranges());
        scoutsLeft = wanted.scouts().size();
        planIfScouted();
    }

    /** On a worker's thread. */
    void scout(Function<ByteSource, List<ByteRange>> scout) {
        synchronized (owner) {
            if (closed) {
                return;
            }
        }
        List<ByteRange> ranges = List.of();
        try {
            ranges = scout.apply(file.forScout(proof));
        } catch (RuntimeException e) {
            // The decoder goes the same way, and its error names the column.
            LoggerFactory.getLogger(Expected.class).debug("A scout gave up in {}", file.stored);
        } finally {
            synchronized (owner) {
                found.addAll(ranges);

                scoutsLeft--;
                planIfScouted();
                owner.advance();
            }
        }
    }

    private void planIfScouted() {
        if (scoutsLeft > 0 || closed) {
            return;
        }
        List<ByteRange> ranges = Requests.tidy(found, file.stored.length());
        Requests.cover(ranges, owner.room()).forEach(block -> blocks.put(block.from, block));
        for (ByteRange range : ranges) {
            Deque<Block> own = new ArrayDeque<>(
                    blocks.subMap(blocks.floorKey(range.from()), range.to()).values());
            for (Block block : own) {
                block.users++;
                block.due = Math.min(block.due, (double) Math.max(0, block.from - range.from()) / range.length());
            }
            lanes.put(range.from(), new Lane(range, own));
        }
        blocks.values().stream()
                .sorted(Comparator.comparingDouble(block -> block.due))
                .forEach(planned::add);
    }

    boolean isScouting() {
        return scoutsLeft > 0;
    }

    /** The block to ask for next. */
    @Nullable
    Block nextPlanned() {
        while (!planned.isEmpty() && planned.element().state != Block.State.PLANNED) {
            planned.remove();
        }
        return planned.peek();
    }

    @Nullable
    Block blockAt(long position) {
        Map.Entry<Long, Block> entry = blocks.floorEntry(position);
        return entry != null && position < entry.getValue().to ? entry.getValue() : null;
    }

    /** Where the first block after a position begins. */
    long nextBlockAfter(long position) {
        return Objects.requireNonNullElse(blocks.higherKey(position), Long.MAX_VALUE);
    }

    /** Drops the blocks that a read has left behind. */
    void passed(long from, long to) {
        boolean freed = false;
        for (Lane lane : lanes.subMap(Objects.requireNonNullElse(lanes.floorKey(from), from), to)
                .values()) {
            boolean finished = from < lane.range().to() && to >= lane.range().to();
            while (!lane.blocks().isEmpty()
                    && from < lane.range().to()
                    && (finished || lane.blocks().element().to + LOOK_BACK <= to)) {
                Block block = lane.blocks().remove();
                if (--block.users == 0) {
                    blocks.remove(block.from);
                    owner.drop(block);
                    freed = true;
                }
            }
        }
        if (freed) {
            owner.advance();
        }
    }

    @Override
    public void awaitScouts() {
        long start = System.nanoTime();
        owner.await(() -> closed || !isScouting());
        owner.counters.addTimeSince(start);
    }

    @Override
    public boolean awaitNews() {
        synchronized (owner) {
            if (blocks.values().stream().noneMatch(block -> block.due == 0 && file.isOnItsWay(block))) {
                return false;
            }
            long start = System.nanoTime();
            owner.awaitNews();
            owner.counters.addTimeSince(start);
            return true;
        }
    }

    @Override
    public boolean hasArrived() {
        synchronized (owner) {
            return !isScouting() && blocks.values().stream().allMatch(block -> block.state == Block.State.READY);
        }
    }

    @Override
    public boolean isUnderWay() {
        synchronized (owner) {
            return !isScouting() && nextPlanned() == null;
        }
    }

    @Override
    public void close() {
        synchronized (owner) {
            closed = true;
            blocks.values().forEach(owner::drop);
            blocks.clear();
            lanes.clear();
            file.expected.remove(this);
            owner.forget(this);
        }
    }
}
