package io.millrace.cli.internal.python;

import static java.util.Objects.requireNonNull;

import io.millrace.arrow.ArrowBridge;
import io.millrace.cli.internal.convert.Destination;
import io.millrace.cli.internal.job.EmbeddedFlink;
import io.millrace.cli.internal.storage.RemoteStores;
import io.millrace.feed.internal.frames.FrameSchema;
import io.millrace.feed.internal.local.TrainerLink;
import io.millrace.feed.internal.request.Request;
import io.millrace.feed.internal.request.RequestOptions;
import io.millrace.serializers.TensorTypes;
import io.millrace.sink.internal.DatasetSink;
import io.millrace.sink.internal.WriteOptions;
import io.millrace.sink.internal.WriteSpec;
import io.millrace.sink.internal.WriteSpecs;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Writes what Python sends as a dataset. Each message {@code rows} is followed by a whole Arrow IPC stream. Only the message
 * {@code end} ends the job's input, so a Python that fails or is killed commits nothing.
 */
final class WriterSession {
    /** Flink copies a function by serializing it. A JVM writes one dataset. */
    private static volatile @Nullable WriterSession running;

    private final TrainerLink link;
    private final Replies replies;
    private final LongAdder rows = new LongAdder();

    WriterSession(TrainerLink link, Replies replies) {
        this.link = link;
        this.replies = replies;
    }

    void handle(Request request) {
        try {
            write(request);
            replies.send(Map.of("type", "written", "rows", rows.sum()));
        } catch (Exception | Error e) {
            replies.fail(0, e);
        }
    }

    @SuppressWarnings("try")
    private void write(Request request) throws Exception {
        String path = request.text("path");
        Configuration options = RequestOptions.parse(request.object("options"), WriteOptions.ALL);
        RemoteStores.connect(
                List.of(path), System.getenv(), request.object("storage").texts());
        TensorSchema schema = schemaOf(Base64.getDecoder().decode(request.text("schema")));
        WriteSpec spec = WriteSpecs.resolve(path, schema, options, Map.of(), Map.of());
        replies.send(Map.of("type", "ready", "schema", FrameSchema.message(schema, Set.of())));
        running = this;
        try (Destination unused = new Destination(spec);
                EmbeddedFlink flink = new EmbeddedFlink(1, LoaderSession.patientSettings())) {
            StreamExecutionEnvironment env = flink.newEnvironment();
            env.fromData(true).flatMap(new Receiver(), TensorTypes.batches()).sinkTo(DatasetSink.ofBatches(spec));
            flink.submit(env).get();
        }
    }

    private static TensorSchema schemaOf(byte[] message) throws IOException {
        try (BufferAllocator allocator = new RootAllocator();
                ArrowStreamReader reader = new ArrowStreamReader(new ByteArrayInputStream(message), allocator)) {
            return ArrowBridge.fromArrow(reader.getVectorSchemaRoot().getSchema());
        }
    }

    private void receive(Collector<TensorBatch> out) throws IOException {
        try (BufferAllocator allocator = new RootAllocator()) {
            while (hasRows()) {
                // The stream ends with a marker of its own, so the reader takes no byte of the next message.
                try (ArrowStreamReader reader = new ArrowStreamReader(link.rawInput(), allocator)) {
                    while (reader.loadNextBatch()) {
                        TensorBatch batch = ArrowBridge.fromArrow(reader.getVectorSchemaRoot());
                        rows.add(batch.rowCount());
                        out.collect(batch);
                    }
                }
            }
        }
    }

    private boolean hasRows() throws IOException {
        Request request = link.receive();
        if (request == null) {
            throw new EOFException("Python stopped before the last row.");
        }
        return request.text("type").equals("rows");
    }

    private static final class Receiver implements FlatMapFunction<Boolean, TensorBatch> {
        private static final long serialVersionUID = 1L;

        @Override
        public void flatMap(Boolean start, Collector<TensorBatch> out) throws IOException {
            requireNonNull(running).receive(out);
        }
    }
}
