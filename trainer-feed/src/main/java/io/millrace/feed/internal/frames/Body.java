package io.millrace.feed.internal.frames;

import com.google.flatbuffers.FlatBufferBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;

/** The nodes and buffers of a record batch. A buffer is a run of ranges of arrays that others own. */
final class Body {
    /** What TensorFlow and vector instructions want of a tensor's address. */
    private static final int ALIGNMENT = 64;

    private static final byte[] ZEROS = new byte[ALIGNMENT];

    private record Range(byte[] bytes, int from, int length) {}

    private record Node(long length, long nulls) {}

    private record Span(long offset, long length) {}

    private final List<Range> ranges = new ArrayList<>();
    private final List<Node> nodes = new ArrayList<>();
    private final List<Span> buffers = new ArrayList<>();
    private long bufferStart;
    private long size;

    static long aligned(long bytes) {
        return (bytes + ALIGNMENT - 1) & -ALIGNMENT;
    }

    void node(int length, int nulls) {
        nodes.add(new Node(length, nulls));
    }

    /** Adds to the buffer that is open. */
    void append(byte[] bytes, int from, int length) {
        if (length > 0) {
            ranges.add(new Range(bytes, from, length));
            size += length;
        }
    }

    void endBuffer() {
        buffers.add(new Span(bufferStart, size - bufferStart));
        append(ZEROS, 0, (int) (aligned(size) - size));
        bufferStart = size;
    }

    void buffer(byte[] bytes) {
        append(bytes, 0, bytes.length);
        endBuffer();
    }

    long size() {
        return size;
    }

    /** Builds the message's header. A flatbuffer grows from its end, so the vectors are written backwards. */
    int describe(FlatBufferBuilder out, long rows) {
        RecordBatch.startNodesVector(out, nodes.size());
        for (int i = nodes.size() - 1; i >= 0; i--) {
            FieldNode.createFieldNode(out, nodes.get(i).length(), nodes.get(i).nulls());
        }
        int nodeVector = out.endVector();
        RecordBatch.startBuffersVector(out, buffers.size());
        for (int i = buffers.size() - 1; i >= 0; i--) {
            Buffer.createBuffer(out, buffers.get(i).offset(), buffers.get(i).length());
        }
        return RecordBatch.createRecordBatch(out, rows, nodeVector, out.endVector(), 0, 0);
    }

    void writeTo(Frame.Target target) throws IOException {
        for (Range range : ranges) {
            target.write(range.bytes(), range.from(), range.length());
        }
    }
}
