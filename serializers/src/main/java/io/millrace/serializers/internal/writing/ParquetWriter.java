package io.millrace.serializers.internal.writing;

import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.format.ColumnChunk;

/**
 * Writes batches to one Parquet file, in bulk and without Hadoop. It holds one row group's compressed pages, and no
 * batch. For one thread; after a failure it cannot go on.
 */
public final class ParquetWriter {
    private static final byte[] MAGIC = {'P', 'A', 'R', '1'};
    /** Some readers number a row group's rows in an int. */
    private static final int MOST_GROUP_ROWS = 1 << 30;

    private final FileOutput out;
    private final TensorSchema schema;
    private final FileLayout layout;
    private final PageCompressor compressor;
    private final List<Leaf> leaves;
    private final Set<Leaf> bloomFiltered;
    private final FileFooter footer;
    private final BitSet withNullLists = new BitSet();
    private List<ChunkWriter> chunks = List.of();

    private int groupRows;
    private long groupBytes;

    /** Begins a file, whose footer will hold the metadata and the Arrow schema. */
    public ParquetWriter(
            OutputStream out,
            TensorSchema schema,
            FileLayout layout,
            Map<String, String> metadata,
            PageCompressor compressor)
            throws IOException {
        this.out = new FileOutput(out);
        this.schema = schema;
        this.layout = layout;
        this.compressor = compressor;
        WrittenSchema written = new WrittenSchema(schema);
        leaves = written.leaves();
        bloomFiltered = BloomKeys.choose(leaves, layout.bloomFilters());
        footer = new FileFooter(written, metadata);
        this.out.write(MAGIC);
    }

    /** Refuses, with an {@link IllegalArgumentException}, what the constructor would. */
    public static void check(TensorSchema schema, FileLayout layout) {
        BloomKeys.choose(new WrittenSchema(schema).leaves(), layout.bloomFilters());
    }

    /**
     * Adds rows of exactly the file's schema, and ends a row group wherever one is full.
     *
     * @throws IllegalArgumentException if Parquet cannot hold a value; the message names its column
     */
    public void write(TensorBatch batch) throws IOException {
        if (!batch.schema().equals(schema)) {
            throw new IllegalArgumentException("A batch of " + batch.schema() + " cannot go in a file of " + schema);
        }
        for (TensorBatch left = batch; left.rowCount() > 0; ) {
            TensorBatch rest = left;
            int fitting = Fitting.rows(
                    Math.min(rest.rowCount(), MOST_GROUP_ROWS - groupRows),
                    layout.rowGroupBytes() - groupBytes,
                    count -> rest.slice(0, count).sizeInBytes());
            int count = Math.max(groupRows == 0 ? 1 : 0, fitting);
            add(rest.slice(0, count));
            left = rest.slice(count, rest.rowCount() - count);
            if (left.rowCount() > 0 || groupBytes >= layout.rowGroupBytes()) {
                endRowGroup();
            }
        }
    }

    private void add(TensorBatch batch) throws IOException {
        if (chunks.isEmpty()) {
            chunks = leaves.stream()
                    .map(leaf -> new ChunkWriter(leaf, layout, bloomFiltered.contains(leaf), compressor))
                    .toList();
        }
        for (ChunkWriter chunk : chunks) {
            chunk.write(batch);
        }

        groupRows += batch.rowCount();
        groupBytes += batch.sizeInBytes();
    }

    /** The rows of the row group that is not yet written. */
    public int waitingRows() {
        return groupRows;
    }

    /** About what it takes on the heap. {@link #endRowGroup} frees all of that but the footer. */
    public long heldBytes() {
        return footer.heldBytes()
                + chunks.stream().mapToLong(ChunkWriter::heldBytes).sum();
    }

    /** What is written, and the finished pages that wait to be. */
    public long fileBytes() {
        return out.position()
                + chunks.stream().mapToLong(ChunkWriter::storedBytes).sum();
    }

    /** Writes the rows that wait, if any, as a row group. Its bloom filters follow it. */
    public void endRowGroup() throws IOException {
        if (groupRows == 0) {
            return;
        }
        long start = out.position();
        List<ColumnChunk> written = new ArrayList<>();
        for (ChunkWriter chunk : chunks) {
            written.add(chunk.writePages(out, footer));
        }
        for (int i = 0; i < chunks.size(); i++) {
            chunks.get(i).writeBloomFilter(out, written.get(i).getMeta_data());
            if (chunks.get(i).hasNullLists()) {
                withNullLists.set(i);
            }
        }
        out.drain();
        footer.addRowGroup(start, groupRows, written);
        chunks = List.of();
        groupRows = 0;
        groupBytes = 0;
    }

    /** Completes the file, and leaves its stream open. */
    public void finish() throws IOException {
        endRowGroup();
        footer.addEntry("ARROW:schema", ArrowSchemaWriter.encode(schema, withNullLists));
        footer.writeTo(out);
        out.write(MAGIC);
        out.drain();
    }
}
