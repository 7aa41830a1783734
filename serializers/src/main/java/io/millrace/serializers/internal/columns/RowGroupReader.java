package io.millrace.serializers.internal.columns;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.internal.compression.Decompressor;
import io.millrace.serializers.internal.footer.ChunkInfo;
import io.millrace.serializers.internal.footer.Footer;
import io.millrace.serializers.internal.footer.RowGroupInfo;
import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.serializers.internal.pages.ChunkInputs;
import io.millrace.serializers.internal.pages.PageReader;
import io.millrace.serializers.internal.schema.Node;
import io.millrace.serializers.internal.schema.Projection;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.layout.BadRowException;
import io.millrace.tensors.internal.layout.BatchTooLargeException;
import io.millrace.tensors.internal.layout.Batches;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.layout.ListData;
import io.millrace.tensors.internal.shapes.Reshaper;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Reads one row group as a series of batches of a few megabytes, streaming each column page by page. */
public final class RowGroupReader implements AutoCloseable {
    /** Large enough to spread the cost of a record thin, and small enough not to hold up a checkpoint. */
    private static final long MOST_BATCH_BYTES = 4 << 20;

    private static final long LEAST_BATCH_BYTES = 2 << 20;
    /** A column's share of a batch should stay in a core's own cache while it is cleared and filled. */
    private static final long BYTES_PER_LEAF = 128 << 10;

    private static final int MOST_BATCH_ROWS = 1 << 16;

    private final String fileName;
    private final int index;
    private final long rows;
    private final long firstRowInFile;
    private final long leastBytesPerRow;
    private final long batchBytes;
    private final Projection projection;
    private final ReaderMemory memory;
    private final ChunkInputs inputs;
    private final List<LeafReader> leaves = new ArrayList<>();
    private long position;

    /** Opens row group {@code index} of the file, which the caller keeps open and closes. */
    public RowGroupReader(
            InputFile file,
            Footer footer,
            int index,
            Projection projection,
            ReaderMemory memory,
            Decompressor decompressor) {
        this.index = index;
        this.projection = projection;
        this.memory = memory;
        fileName = file.name();
        leastBytesPerRow = projection.schema().fields().stream()
                .mapToLong(field -> nullBytes(field.type()))
                .sum();
        RowGroupInfo group = footer.rowGroups().get(index);
        rows = group.rows();
        firstRowInFile = footer.rowGroups().subList(0, index).stream()
                .mapToLong(RowGroupInfo::rows)
                .sum();
        List<Node.Leaf> selected = rows == 0 ? List.of() : projection.leaves();
        batchBytes = Math.max(LEAST_BATCH_BYTES, Math.min(MOST_BATCH_BYTES, BYTES_PER_LEAF * selected.size()));
        List<ChunkInfo> chunks = new ArrayList<>();
        for (Node.Leaf leaf : selected) {
            ChunkInfo chunk = group.chunks().get(leaf.index());
            if (chunk.obstacle() != null) {
                throw failure(leaf.path(), new BadDataException(chunk.obstacle()));
            }
            chunks.add(chunk);
        }
        try {
            inputs = new ChunkInputs(file, chunks, memory);
        } catch (BadDataException e) {
            throw new DatasetException(fileName + ", row group " + index + ": " + e.getMessage(), e);
        }
        int[] scratch = new int[1024];
        for (int i = 0; i < selected.size(); i++) {
            PageReader pages = new PageReader(selected.get(i), chunks.get(i), inputs.get(i), memory, decompressor);
            leaves.add(new LeafReader(selected.get(i), chunks.get(i), rows, pages, memory, scratch));
        }
    }

    /** The next row to be read, counted within the row group. */
    public long position() {
        return position;
    }

    /** Moves forward to a row of the row group. */
    public void skipTo(long row) {
        Objects.checkFromToIndex(position, row, rows);
        for (LeafReader leaf : leaves) {
            try {
                leaf.skip(row - position, batchBytes);
            } catch (BadDataException | BatchTooLargeException e) {
                throw failure(leaf.leaf().path(), e);
            }
        }
        position = row;
    }

    /** Reads at least one row, and none from {@code endRow} on. */
    public TensorBatch read(long endRow, int epoch) {
        Objects.checkFromToIndex(position + 1, endRow, rows);
        double bytesPerRow = 0;
        for (LeafReader leaf : leaves) {
            bytesPerRow += leaf.bytesPerRow();
        }
        bytesPerRow = Math.max(bytesPerRow, (double) leastBytesPerRow);
        int planned = (int) Math.max(
                1, Math.min((double) Math.min(endRow - position, MOST_BATCH_ROWS), (double) batchBytes / bytesPerRow));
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
            throw failure(leaves.get(leaf).leaf().path(), e);
        }
        TensorBatch batch = Batches.of(projection.schema(), assemble(parts), count, epoch);
        memory.endBatch();
        position += count;
        return batch;
    }

    private ColumnData[] assemble(LeafReader.Part[] parts) {
        Assembler assembler = new Assembler(parts);
        ColumnData[] columns = new ColumnData[projection.nodes().size()];
        for (int i = 0; i < columns.length; i++) {
            TensorField field = projection.schema().fields().get(i);
            try {
                columns[i] = assembler.column(projection.nodes().get(i));
                if (field.type() instanceof TensorType tensor) {
                    columns[i] = reshape((ListData) columns[i], tensor);
                }
            } catch (BadDataException | BatchTooLargeException e) {
                throw failure(field.name(), e);
            } catch (BadRowException e) {
                throw new DatasetException(
                        fileName + ", column '" + field.name() + "': row " + (firstRowInFile + position + e.row()) + " "
                                + e.getMessage() + ".",
                        e);
            }
        }
        return columns;
    }

    private ColumnData reshape(ListData lists, TensorType tensor) {
        memory.check(nullBytes(tensor) * lists.nullCount(), "the room for null tensors");
        return Reshaper.apply(lists, tensor);
    }

    /** A null row of a fixed shape takes as much room as any other, which its stored size does not show. */
    private static long nullBytes(ColumnType type) {
        if (!(type instanceof TensorType tensor) || !tensor.isFixed()) {
            return 0;
        }
        int width = Layouts.width(tensor.element());
        return (long) Layouts.fixedSize(tensor) * (width == Layouts.VARIABLE ? 4 : width);
    }

    private DatasetException failure(String column, RuntimeException cause) {
        return new DatasetException(
                fileName + ", row group " + index + ", column '" + column + "': " + cause.getMessage(), cause);
    }

    @Override
    public void close() {
        leaves.forEach(LeafReader::release);
        inputs.release();
        memory.endBatch();
    }
}
