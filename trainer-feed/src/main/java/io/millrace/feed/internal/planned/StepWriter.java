package io.millrace.feed.internal.planned;

import io.millrace.feed.internal.flight.Call;
import io.millrace.feed.internal.flight.Exchange;
import io.millrace.feed.internal.flight.Message;
import io.millrace.feed.internal.flight.Port;
import io.millrace.feed.internal.flight.Token;
import io.millrace.feed.internal.flight.Wire;
import io.millrace.feed.internal.frames.Frame;
import io.millrace.feed.internal.request.Request;
import io.millrace.feed.internal.request.TransformChain;
import io.millrace.tensors.TensorBatch;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.java.tuple.Tuple3;
import org.jspecify.annotations.Nullable;

/** A subtask's port, and its call to the coordinator. The job fails when that call ends, so it never outlives its coordinator. */
final class StepWriter implements SinkWriter<Tuple3<Long, Boolean, TensorBatch>> {
    /** Where a cluster's machines are known to trainers by other names than to the coordinator. */
    private static final String HOST_VARIABLE = "MILLRACE_ADVERTISED_HOST";

    private final RankQueues queues = new RankQueues();
    private final CompletableFuture<String> run = new CompletableFuture<>();
    private final TransformChain transforms;
    private final Network network;
    private final Message schema;
    private final @Nullable Token token;
    private final InetSocketAddress coordinator;
    private final Port port;
    private final String location;
    private @Nullable Exchange registration;

    StepWriter(TransformChain transforms, Network network) throws IOException {
        this.transforms = transforms;
        this.network = network;
        schema = Message.schema(transforms.outputSchema(), transforms.padded());
        token = network.token();
        coordinator = new InetSocketAddress(network.host(), network.port());
        if (coordinator.isUnresolved()) {
            throw new IOException(
                    "A TaskManager does not know the server's host '" + network.host() + "'. Set --advertised-host.");
        }
        String bound = network.dataHost();
        String known = network.host();
        if (bound == null) {
            String named = System.getenv(HOST_VARIABLE);
            known = named == null ? addressToward(coordinator) : named;
            bound = named == null || token == null ? known : "0.0.0.0";
        }
        port = new Port(bound, network.dataPorts(), token, network.tls(), this::answer);
        location = port.location(known);
    }

    /** This machine's address on the route to another. Nothing is sent. */
    private static String addressToward(InetSocketAddress other) throws IOException {
        if (other.getAddress().isLoopbackAddress()) {
            return other.getAddress().getHostAddress();
        }
        try (DatagramSocket probe = new DatagramSocket()) {
            probe.connect(other);
            return probe.getLocalAddress().getHostAddress();
        }
    }

    void register(String key, int subtask, int subtasks) throws IOException {
        String request = Wire.request(
                "subtask", Map.of("key", key, "subtask", subtask, "subtasks", subtasks, "location", location));
        registration = new Exchange(coordinator, token, network.tls(), request, this::hear, queues::fail);
    }

    private void hear(Request note) {
        switch (note.text("type")) {
            case "run" -> {
                queues.begin(note.list("from", Number.class).stream()
                        .mapToLong(Number::longValue)
                        .toArray());
                run.complete(note.text("run"));
            }
            case "left" -> queues.release(note.integer("rank"));
            case "error" -> queues.fail(new IOException(note.text("message")));
            default -> {
                // A later release may have more to say.
            }
        }
    }

    private void answer(Request request, Call call) throws Exception {
        if (call.wantsInfo()) {
            throw new IllegalArgumentException(
                    "This port has one part of the data. Connect to the address that 'millrace serve' printed.");
        } else if (!request.text("run").equals(run.get())) {
            throw new IOException("The ticket is for a job that has ended. Ask the server again.");
        } else if (call.isExchange()) {
            call.send(Message.note(Map.of("type", "behind", "ranks", queues.ranksBefore(request.number("step")))));
            return;
        }
        int rank = request.integer("rank");
        long until = request.has("until") ? request.number("until") : Long.MAX_VALUE;
        queues.open(rank);
        try {
            call.send(schema);
            while (true) {
                call.awaitRoom();
                boolean ready = queues.has(rank);
                RankQueues.Piece piece = queues.take(rank);
                if (piece.step() >= until) {
                    return;
                }
                call.send(Message.of(
                        new Frame(piece.batches()),
                        Map.of(
                                "step",
                                piece.step(),
                                "epoch",
                                piece.batches().get(0).epoch(),
                                "split",
                                piece.split(),
                                "ready",
                                ready)));
            }
        } finally {
            queues.release(rank);
        }
    }

    @Override
    public void write(Tuple3<Long, Boolean, TensorBatch> record, Context unused)
            throws IOException, InterruptedException {
        queues.add(record.f0, record.f2, record.f1, transforms::apply);
    }

    @Override
    public void flush(boolean endOfInput) {
        // There are no checkpoints, and the input has no end.
    }

    @Override
    public void close() {
        if (registration != null) {
            registration.close();
        }
        port.close();
    }
}
