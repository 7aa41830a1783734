package io.millrace.operators.internal.shuffle;

import static java.util.Objects.requireNonNull;

import io.millrace.operators.internal.RowBuffer;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.internal.gather.BatchGather;
import io.millrace.tensors.internal.layout.Batches;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.random.SeededRandom;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Shuffles a stream's rows within a budget of bytes, one epoch apart from another.
 *
 * <p>Batches collect in a pool. When the budget is full, the pool's rows are permuted in one pass, column by column,
 * into pieces of a few megabytes. The pieces then leave at the pace at which new batches arrive, so the flow is steady,
 * and pool and pieces together stay within the budget.
 */
public final class ShuffleBuffer implements RowBuffer {
    private static final long PIECE_BYTES = 2 << 20;
    /** What a batch's objects take for each column, which matters when batches are tiny. */
    private static final int COLUMN_OVERHEAD = 96;
    /** What the permutation takes for each row. */
    private static final int ROW_OVERHEAD = 8;

    private static final int MOST_ROWS = 1 << 30;

    private static final class Pool {
        private final List<TensorBatch> batches = new ArrayList<>();
        private long rows;
        private long bytes;
    }

    private final long capacity;
    private final long seed;
    private final int subtask;
    private final int batchSize;
    private final NavigableMap<Integer, Pool> pools = new TreeMap<>();
    private final Deque<TensorBatch> pieces = new ArrayDeque<>();
    private long heldBytes;
    /** What has come in, less what has gone out, since the pieces last ran out. */
    private long owedBytes;

    private long rounds;
    private int openEpoch;

    /**
     * Makes an empty buffer.
     *
     * @param batchSize of the batching that follows, or 1; pieces are whole batches where they can be, which saves it a copy
     */
    public ShuffleBuffer(long capacity, long seed, int subtask, int batchSize) {
        this.capacity = capacity;
        this.seed = seed;
        this.subtask = subtask;
        this.batchSize = batchSize;
    }

    public long heldBytes() {
        return heldBytes;
    }

    @Override
    public void add(TensorBatch batch, Consumer<TensorBatch> output) {
        openEpoch = batch.openEpoch();
        while (!pools.isEmpty() && pools.firstKey() < openEpoch) {
            permute(pools.firstKey(), true);
        }
        Pool pool = pools.get(batch.epoch());
        if (pool != null && pool.rows + batch.rowCount() > MOST_ROWS) {
            permute(batch.epoch(), true);
        }
        restore(detached(batch));
        owedBytes += cost(batch);
        while (heldBytes > capacity || (owedBytes > 0 && !pieces.isEmpty())) {
            if (pieces.isEmpty()) {
                permute(
                        Collections.max(pools.entrySet(), Comparator.comparingLong(entry -> entry.getValue().bytes))
                                .getKey(),
                        false);
            }
            owedBytes -= emitPiece(output);
        }
        owedBytes = pieces.isEmpty() ? 0 : Math.min(owedBytes, 0);
    }

    @Override
    public void flush(Consumer<TensorBatch> output) {
        openEpoch = Integer.MAX_VALUE;
        while (!pieces.isEmpty() || !pools.isEmpty()) {
            if (pieces.isEmpty()) {
                permute(pools.firstKey(), true);
            }
            emitPiece(output);
        }
    }

    @Override
    public List<TensorBatch> snapshot() {
        List<TensorBatch> all = new ArrayList<>(pieces);
        pools.values().forEach(pool -> all.addAll(pool.batches));
        return all;
    }

    @Override
    public void restore(TensorBatch batch) {
        if (batch.rowCount() > 0) {
            Pool pool = pools.computeIfAbsent(batch.epoch(), epoch -> new Pool());
            long cost = cost(batch);
            pool.batches.add(batch);
            pool.rows += batch.rowCount();
            pool.bytes += cost;
            heldBytes += cost;
        }
    }

    /** A copy of a thin slice, which would otherwise keep far more alive than it is charged for. */
    private static TensorBatch detached(TensorBatch batch) {
        long retained = 0;
        for (int column = 0; column < batch.schema().size(); column++) {
            retained += Layouts.retainedBytes(Batches.column(batch, column));
        }
        return retained <= 2 * cost(batch)
                ? batch
                : batch.take(IntStream.range(0, batch.rowCount()).toArray());
    }

    private long emitPiece(Consumer<TensorBatch> output) {
        int open = pools.isEmpty() ? openEpoch : Math.min(openEpoch, pools.firstKey());
        for (TensorBatch waiting : pieces) {
            open = Math.min(open, waiting.epoch());
        }
        TensorBatch piece = pieces.remove();
        long cost = cost(piece);
        heldBytes -= cost;
        output.accept(piece.withEpoch(piece.epoch(), open));
        return cost;
    }

    /** Turns a pool into pieces. Unless its epoch has ended, the rows that do not fill a batch stay behind. */
    private void permute(int epoch, boolean ended) {
        Pool pool = requireNonNull(pools.remove(epoch));
        heldBytes -= pool.bytes;
        int rows = Math.toIntExact(pool.rows);
        double bytesPerRow = (double) pool.bytes / rows;
        int unit = batchSize * bytesPerRow <= capacity / 4.0 && batchSize <= rows ? batchSize : 1;
        double pieceBytes = (double) Math.min(PIECE_BYTES, capacity / 4);
        int pieceRows = unit * Math.max(1, (int) (pieceBytes / bytesPerRow / unit));
        int leaving = ended ? rows : rows - rows % unit;
        int[] order = new SeededRandom(seed, epoch, subtask, rounds++).permutation(rows);
        int[] bounds = IntStream.concat(
                        IntStream.concat(steps(0, leaving, pieceRows), steps(leaving, rows, pieceRows)),
                        IntStream.of(rows))
                .toArray();
        int done = 0;
        for (TensorBatch piece : BatchGather.reorder(pool.batches, order, bounds)) {
            if (done < leaving) {
                pieces.add(piece);
                heldBytes += cost(piece);
            } else {
                restore(piece);
            }
            done += piece.rowCount();
        }
    }

    private static IntStream steps(int from, int to, int step) {
        return IntStream.iterate(from, row -> row < to, row -> row + step);
    }

    private static long cost(TensorBatch batch) {
        return batch.sizeInBytes()
                + (long) ROW_OVERHEAD * batch.rowCount()
                + (long) COLUMN_OVERHEAD * batch.schema().size();
    }
}
