package io.millrace.cli.internal.export;

import io.millrace.arrow.ArrowBridge;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;

/** Writes batches as an Arrow IPC stream. Only {@link #finish} writes the marker that says the stream is whole. */
final class ArrowOutput implements AutoCloseable {
    private final OutputStream stream;
    private final BufferAllocator allocator = new RootAllocator();
    private final VectorSchemaRoot root;
    private final ArrowStreamWriter writer;
    private long rows;
    private long batches;

    ArrowOutput(TensorSchema schema, OutputStream target) {
        stream = new BufferedOutputStream(target, 1 << 20);
        root = VectorSchemaRoot.create(ArrowBridge.toArrow(schema), allocator);
        writer = new ArrowStreamWriter(root, null, Channels.newChannel(stream));
    }

    void write(TensorBatch batch) {
        ArrowBridge.copyInto(batch, root);
        try {
            writer.writeBatch();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        rows += batch.rowCount();
        batches++;
    }

    void finish() throws IOException {
        writer.end();
        stream.flush();
    }

    long rows() {
        return rows;
    }

    long batches() {
        return batches;
    }

    @Override
    public void close() {
        try (allocator) {
            root.close();
        }
    }
}
