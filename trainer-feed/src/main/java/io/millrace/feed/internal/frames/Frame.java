package io.millrace.feed.internal.frames;

import com.google.flatbuffers.FlatBufferBuilder;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.layout.Batches;
import io.millrace.tensors.internal.layout.ColumnData;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;

/**
 * Consecutive batches as one Arrow record batch, so that a trainer pays for a message and for each column once in many
 * steps. It refers to the batches' own arrays, which are copied only as it is written.
 */
public final class Frame {
    /** About what a frame should hold: enough to make its fixed cost small, and little enough to stay in the cache. */
    private static final long FULL_BYTES = 2 << 20;

    private static final int MOST_BATCHES = 256;

    /** Takes a frame's bytes, in their order. */
    @FunctionalInterface
    public interface Target {
        void write(byte[] bytes, int from, int length) throws IOException;
    }

    private final List<TensorBatch> batches;
    private final Body body = new Body();
    private final byte[] metadata;

    /** Takes at least one batch, and all of one schema. */
    public Frame(List<TensorBatch> batches) {
        this.batches = List.copyOf(batches);
        TensorSchema schema = batches.get(0).schema();
        for (int i = 0; i < schema.size(); i++) {
            List<ColumnData> parts = new ArrayList<>(batches.size());
            for (TensorBatch batch : batches) {
                parts.add(Batches.column(batch, i));
            }
            ColumnEncoder.encode(schema.fields().get(i).type(), parts, body);
        }
        FlatBufferBuilder out = new FlatBufferBuilder();
        int header = body.describe(
                out, batches.stream().mapToLong(TensorBatch::rowCount).sum());
        out.finish(Message.createMessage(out, MetadataVersion.V5, MessageHeader.RecordBatch, header, body.size(), 0));
        metadata = out.sizedByteArray();
    }

    /** Whether so many batches of so many bytes in all should leave as a frame without waiting for more. */
    public static boolean isFull(int batches, long bytes) {
        return batches >= MOST_BATCHES || bytes >= FULL_BYTES;
    }

    public long firstStep() {
        return batches.get(0).step();
    }

    /** The rows of each batch. */
    public List<Integer> rows() {
        return batches.stream().map(TensorBatch::rowCount).toList();
    }

    /** The bytes that {@link #writeTo} writes. */
    public long size() {
        return Body.aligned(8L + metadata.length) + body.size();
    }

    /** The message's flatbuffer, for a transport that carries it apart from the body. */
    public byte[] header() {
        return metadata;
    }

    public long bodySize() {
        return body.size();
    }

    public void writeBodyTo(Target target) throws IOException {
        body.writeTo(target);
    }

    /** Writes an encapsulated IPC message. */
    public void writeTo(Target target) throws IOException {
        byte[] head = encapsulate(metadata);
        target.write(head, 0, head.length);
        body.writeTo(target);
    }

    /** A marker, the length, and the flatbuffer, padded so that the body after it is aligned. */
    static byte[] encapsulate(byte[] message) {
        int size = (int) Body.aligned(8L + message.length);
        return ByteBuffer.allocate(size)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(-1)
                .putInt(size - 8)
                .put(message)
                .array();
    }
}
