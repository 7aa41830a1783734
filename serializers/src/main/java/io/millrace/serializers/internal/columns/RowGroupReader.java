package io.millrace.serializers.internal.columns;

import static java.util.Objects.requireNonNull;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.internal.encodings.ValueBuffer;
import io.millrace.serializers.internal.footer.ChunkInfo;
import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.serializers.internal.pages.ChunkInputs;
import io.millrace.serializers.internal.pages.PageMap;
import io.millrace.serializers.internal.pages.PageReader;
import io.millrace.serializers.internal.schema.Node;
import io.millrace.tensors.internal.layout.BatchTooLargeException;
import io.millrace.tensors.internal.layout.ColumnData;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Reads columns of one row group as they are stored, a few megabytes at a time, streaming each page by page. */
public final class RowGroupReader implements AutoCloseable {
    /** Large enough to spread the cost of a record thin, and small enough not to hold up a checkpoint. */
    private static final long MOST_BATCH_BYTES = 4 << 20;

    private static final long LEAST_BATCH_BYTES = 2 << 20;

    /** A column's share of a batch should stay in a core's own cache while it is cleared and filled. */
    private static final long BYTES_PER_LEAF = 128 << 10;

    private static final int MOST_BATCH_ROWS = 1 << 16;

    /** Leaving out less of a column does not pay for reading its offset index. */
    private static final long LEAST_INDEXED_SKIP = 64 << 10;

    private final OpenRowGroup group;
    private final Map<String, Node> columns;
    private final boolean sparse;
    private final long rows;
    private final long batchBytes;
    private final ChunkInputs inputs;
    private final List<ChunkInfo> chunks = new ArrayList<>();
    private final List<LeafReader> leaves = new ArrayList<>();
    private final Map<String, Integer> firstLeaves = new HashMap<>();
    private final List<PageMap> maps = new ArrayList<>();
    private long position;

    /**
     * Opens some columns, by their names in messages.
     *
     * @param lent the columns whose byte arrays the caller is done with before it reads or skips again
     * @param sparse whether most rows will be skipped, so that even small chunks are better read by their index
     */
    public RowGroupReader(OpenRowGroup group, Map<String, Node> columns, Set<String> lent, boolean sparse) {
        this.group = group;
        this.columns = columns;
        this.sparse = sparse;
        rows = group.info().rows();
        List<Node.Leaf> selected = new ArrayList<>();
        BitSet lends = new BitSet();
        columns.forEach((name, node) -> {
            firstLeaves.put(name, selected.size());
            for (Node.Leaf leaf : node.leaves()) {
                lends.set(selected.size(), lent.contains(name));
                selected.add(leaf);
            }
        });
        batchBytes = Math.max(LEAST_BATCH_BYTES, Math.min(MOST_BATCH_BYTES, BYTES_PER_LEAF * selected.size()));
        for (Node.Leaf leaf : selected) {
            ChunkInfo chunk = group.info().chunks().get(leaf.index());
            if (chunk.obstacle() != null) {
                throw group.failure(leaf.path(), chunk.obstacle().get());
            }
            chunks.add(chunk);
        }
        ReaderMemory memory = group.memory();
        try {
            inputs = new ChunkInputs(group.file(), chunks, sparse, memory);
        } catch (BadDataException e) {
            throw new DatasetException(group.file().name() + ", row group " + group.index() + ": " + e.getMessage(), e);
        }
        int[] scratch = new int[1024];
        for (int i = 0; i < selected.size(); i++) {
            maps.add(group.maps().of(group.info(), selected.get(i).index()));
            PageReader pages =
                    new PageReader(selected.get(i), maps.get(i), inputs.get(i), memory, group.decompressor());
            ValueBuffer values = new ValueBuffer(selected.get(i).storedWidth(), lends.get(i), memory, scratch);
            leaves.add(new LeafReader(selected.get(i), chunks.get(i), rows, pages, values, memory));
        }
    }

    /** The next row to be read, counted within the row group. */
    public long position() {
        return position;
    }

    /** A guess at what a row takes, which is never 0. */
    public double bytesPerRow() {
        double bytes = 0;
        for (LeafReader leaf : leaves) {
            bytes += leaf.bytesPerRow();
        }
        return Math.max(1, bytes);
    }

    /** Promises that every {@link #skipTo} will give the same horizon, and that no row from there on will be read. */
    public void endAtHorizon() {
        leaves.forEach(leaf -> leaf.pages().endAtHorizon());
    }

    /** Moves forward to a row. No page is read ahead from the row {@code horizon} on. */
    public void skipTo(long row, long horizon) {
        Objects.checkFromToIndex(position, row, rows);
        double leftOut = (double) (row - position) + (double) (rows - horizon);
        for (int i = 0; i < leaves.size() && row < rows; i++) {
            LeafReader leaf = leaves.get(i);
            if (!inputs.get(i).isPreloaded() && (sparse || leftOut * leaf.bytesPerRow() >= LEAST_INDEXED_SKIP)) {
                maps.get(i).readIndex(group.file());
            }
            try {
                leaf.pages().readAheadUpTo(horizon);
                leaf.skipTo(row);
            } catch (BadDataException | BatchTooLargeException e) {
                throw group.failure(leaf.leaf().path(), e);
            }
        }
        position = row;
    }

    /** For a binary column: see {@link LeafReader#expectCells}. */
    public void expectCells(String column, byte[] header, int width) {
        leaves.get(requireNonNull(firstLeaves.get(column))).expectCells(header, width);
    }

    /** Reads at least one row of each column, and none from {@code endRow} on. */
    public ColumnData[] read(long endRow) {
        Objects.checkFromToIndex(position + 1, endRow, rows);
        int planned = (int) Math.max(
                1,
                Math.min((double) Math.min(endRow - position, MOST_BATCH_ROWS), (double) batchBytes / bytesPerRow()));
        LeafReader.Part[] parts = new LeafReader.Part[leaves.size()];
        int count = planned;
        int leaf = 0;
        try {
            // A leaf whose rows turn out larger than expected stops early. Those before it keep their surplus.
            for (leaf = 0; leaf < parts.length; leaf++) {
                LeafReader reader = leaves.get(leaf);
                long share = (long) Math.min(reader.bytesPerRow() * planned, (double) batchBytes);
                count = reader.fill(count, share + share / 2 + batchBytes / parts.length);
            }
            for (leaf = 0; leaf < parts.length; leaf++) {
                parts[leaf] = leaves.get(leaf).take(count);
                if (position + count == rows) {
                    leaves.get(leaf).checkExhausted();
                }
            }
        } catch (BadDataException | BatchTooLargeException e) {
            throw group.failure(leaves.get(leaf).leaf().path(), e);
        }
        group.memory().endBatch();
        position += count;
        return assemble(parts);
    }

    private ColumnData[] assemble(LeafReader.Part[] parts) {
        Assembler assembler = new Assembler(parts);
        List<ColumnData> assembled = new ArrayList<>(columns.size());
        columns.forEach((name, node) -> {
            try {
                assembled.add(assembler.column(node));
            } catch (BadDataException e) {
                throw group.failure(name, e);
            }
        });
        return assembled.toArray(ColumnData[]::new);
    }

    @Override
    public void close() {
        leaves.forEach(LeafReader::release);
        inputs.release();
        group.memory().endBatch();
    }
}
