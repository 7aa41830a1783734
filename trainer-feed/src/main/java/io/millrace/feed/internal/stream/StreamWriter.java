package io.millrace.feed.internal.stream;

import io.millrace.feed.internal.flight.Call;
import io.millrace.feed.internal.flight.Message;
import io.millrace.feed.internal.flight.Port;
import io.millrace.feed.internal.flight.Token;
import io.millrace.feed.internal.flight.Wire;
import io.millrace.feed.internal.frames.Frame;
import io.millrace.feed.internal.frames.FrameSchema;
import io.millrace.feed.internal.request.Request;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;

/**
 * A subtask's port. What is not confirmed goes into checkpoints. Waiting for it there instead would hang on a trainer that
 * itself waits for another, whose next batch lies behind the barrier.
 */
public final class StreamWriter implements StatefulSinkWriter<TensorBatch, TensorBatch> {
    private final TensorSchema schema;
    private final Backlog backlog;
    private final Port port;

    public StreamWriter(StreamSettings settings, int subtask, Collection<TensorBatch> restored) throws IOException {
        schema = settings.schema();
        restored.forEach(this::check);
        backlog = new Backlog(settings.bufferBytes(), restored);
        port = new Port(
                settings.host(),
                Integer.toString(settings.port() + subtask),
                Token.find(settings.tokenFile()),
                settings.tls(),
                this::answer);
    }

    private void answer(Request request, Call call) throws IOException, InterruptedException {
        if (call.wantsInfo()) {
            call.send(Message.info(
                    request, FrameSchema.message(schema, Set.of()), Wire.request("stream", Map.of()), List.of()));
            return;
        }
        switch (request.text("type")) {
            case "describe" ->
                call.send(Message.note(Map.of("type", "stream", "schema", FrameSchema.message(schema, Set.of()))));
            case "stream" -> stream(call);
            default ->
                throw new IllegalArgumentException("This address serves a stream, which has no plan and no ranks.");
        }
    }

    /** In an exchange each note confirms a frame. A plain client cannot say, so what is sent to it counts as had. */
    private void stream(Call call) throws IOException, InterruptedException {
        Backlog.Reader reader = backlog.join();
        try {
            call.onNote(note -> backlog.confirm(reader));
            call.send(Message.schema(schema, Set.of()));
            if (call.isExchange()) {
                // A client sees a schema only with the first batch, and a silent stream must not look out of reach.
                call.send(Message.note(Map.of("type", "open")));
            }
            while (true) {
                call.awaitRoom();
                boolean ready = backlog.hasUnsent();
                List<TensorBatch> batches = backlog.take(reader);
                if (batches.isEmpty()) {
                    break;
                }
                call.send(Message.of(new Frame(batches), Map.of("ready", ready)));
                if (!call.isExchange()) {
                    backlog.confirm(reader);
                }
            }
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            backlog.leave(reader, false);
            throw e;
        }
        // The port must stay open until the end of the stream has left it.
        call.afterwards(() -> backlog.leave(reader, true));
    }

    @Override
    public void write(TensorBatch batch, Context unused) throws InterruptedException {
        check(batch);
        backlog.add(batch);
    }

    private void check(TensorBatch batch) {
        if (!batch.schema().equals(schema)) {
            throw new IllegalArgumentException("The Flight sink was built for the columns " + schema
                    + ", and a batch has " + batch.schema() + ".");
        }
    }

    @Override
    public void flush(boolean endOfInput) throws InterruptedException {
        if (endOfInput) {
            backlog.finish();
        }
    }

    @Override
    public List<TensorBatch> snapshotState(long checkpointId) {
        return backlog.held();
    }

    @Override
    public void close() {
        port.close();
    }
}
