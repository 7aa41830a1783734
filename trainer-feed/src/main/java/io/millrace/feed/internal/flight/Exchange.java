package io.millrace.feed.internal.flight;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.millrace.feed.internal.request.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An exchange with a {@link Port}, as its caller has it, on a connection of its own. */
public final class Exchange implements AutoCloseable {
    private final ManagedChannel channel;

    /** Sends a request. Each note that comes, and at last the reason for the end, is handed on from gRPC's thread. */
    public Exchange(
            InetSocketAddress server,
            @Nullable Token token,
            @Nullable Tls tls,
            String request,
            Consumer<Request> notes,
            Consumer<Exception> end)
            throws IOException {
        channel = NettyChannelBuilder.forAddress(
                        server, tls == null ? InsecureChannelCredentials.create() : tls.forClient())
                .disableRetry()
                .maxInboundMessageSize(Wire.MOST_REQUEST_BYTES)
                .keepAliveTime(Wire.KEEP_ALIVE_SECONDS, TimeUnit.SECONDS)
                .keepAliveTimeout(Wire.KEEP_ALIVE_SECONDS, TimeUnit.SECONDS)
                .build();
        Metadata headers = new Metadata();
        if (token != null) {
            token.addTo(headers);
        }
        ClientCall<Message, Message> call = channel.newCall(Wire.EXCHANGE, CallOptions.DEFAULT);
        call.start(
                new ClientCall.Listener<>() {
                    @Override
                    public void onMessage(Message message) {
                        try {
                            notes.accept(message.readNote());
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    }

                    @Override
                    public void onClose(Status status, Metadata trailers) {
                        end.accept(reason(server.getHostString() + ":" + server.getPort(), status));
                    }
                },
                headers);
        call.request(Integer.MAX_VALUE);
        call.sendMessage(Message.command(request));
    }

    private static Exception reason(String server, Status status) {
        return status.getCode() == Status.Code.UNAUTHENTICATED
                ? new IllegalArgumentException(
                        "The server at " + server + " has refused the TaskManager's token. They need the same one.")
                : new IOException(
                        "The server at " + server + " has ended the job, or is out of reach: " + status.getCode(),
                        status.getCause());
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }
}
