package io.millrace.feed.internal.flight;

import io.grpc.InsecureServerCredentials;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCredentials;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.WriteBufferWaterMark;
import io.grpc.netty.shaded.io.netty.util.internal.logging.InternalLoggerFactory;
import io.grpc.netty.shaded.io.netty.util.internal.logging.JdkLoggerFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import org.apache.flink.util.NetUtils;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A Flight server. Every port that Millrace serves on is one of these, so the rules of access are here alone. */
public final class Port implements AutoCloseable {
    private static final int CLOSING_SECONDS = 5;

    /** By default Netty would cut a message into writes of 64 KB. */
    private static final WriteBufferWaterMark WRITES = new WriteBufferWaterMark(1 << 20, 2 << 20);

    /** It warns, with a stack trace, of every reader that hangs up in the middle of a message. */
    private static final Logger STREAM_LOG =
            Logger.getLogger(NettyServerBuilder.class.getPackageName() + ".NettyServerHandler");

    static {
        STREAM_LOG.setFilter(entry -> !"Stream Error".equals(entry.getMessage()));
        // At the level DEBUG Netty logs each call's headers, the token among them. This jar's own copy of it
        // is therefore kept out of Flink's log.
        if (InternalLoggerFactory.class.getName().startsWith("io.millrace.")) {
            InternalLoggerFactory.setDefaultFactory(JdkLoggerFactory.INSTANCE);
        }
    }

    /** Flink's own handler of failures would end the process. News of calls that comes after closing is dropped. */
    private final ExecutorService threads = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            TimeUnit.MINUTES,
            new SynchronousQueue<>(),
            new ExecutorThreadFactory(
                    "millrace-flight",
                    (thread, failure) -> LoggerFactory.getLogger(Port.class).warn("A call has failed", failure)),
            new ThreadPoolExecutor.DiscardPolicy());

    private final Server server;
    private final boolean encrypted;

    /** Listens on the first that is free of some ports, such as "8815" or "50100-50200", or with "0" on any. */
    public Port(String host, String ports, @Nullable Token token, @Nullable Tls tls, Call.Service service)
            throws IOException {
        InetAddress address = check(host, token);
        encrypted = tls != null;
        ServerServiceDefinition.Builder flight = ServerServiceDefinition.builder(Wire.SERVICE);
        for (MethodDescriptor<Message, Message> method : List.of(Wire.INFO, Wire.GET, Wire.EXCHANGE)) {
            flight.addMethod(method, (call, headers) -> {
                if (token == null || token.isIn(headers)) {
                    return new Call(call).listen(service, threads);
                }
                call.close(Status.UNAUTHENTICATED.withDescription("The token is missing or wrong."), new Metadata());
                return new ServerCall.Listener<>() {};
            });
        }
        server = bind(address, ports, tls, flight.build());
    }

    /** Refuses a host that is unknown, or that others can reach while there is no token. */
    public static InetAddress check(String host, @Nullable Token token) {
        InetAddress address;
        try {
            address = InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("The host '" + host + "' is unknown.", e);
        }
        if (token == null && !address.isLoopbackAddress()) {
            throw new IllegalArgumentException("Serving on " + host
                    + " needs a token, since other machines can reach it. Name a token file, or set " + Token.VARIABLE
                    + ".");
        }
        return address;
    }

    /** The numbers in a range of ports. */
    public static Iterator<Integer> parse(String ports) {
        try {
            return NetUtils.getPortRangeFromString(ports);
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(
                    "'" + ports + "' is not a port or a range of ports, such as 50100-50200.", e);
        }
    }

    private Server bind(InetAddress address, String ports, @Nullable Tls tls, ServerServiceDefinition flight)
            throws IOException {
        IOException failure = null;
        for (Iterator<Integer> numbers = parse(ports); numbers.hasNext(); ) {
            Server built = builder(new InetSocketAddress(address, numbers.next()), tls)
                    .addService(flight)
                    .executor(threads)
                    .withChildOption(ChannelOption.WRITE_BUFFER_WATER_MARK, WRITES)
                    .maxInboundMessageSize(Wire.MOST_REQUEST_BYTES)
                    .keepAliveTime(Wire.KEEP_ALIVE_SECONDS, TimeUnit.SECONDS)
                    .keepAliveTimeout(Wire.KEEP_ALIVE_SECONDS, TimeUnit.SECONDS)
                    .permitKeepAliveTime(Wire.KEEP_ALIVE_SECONDS / 4, TimeUnit.SECONDS)
                    .permitKeepAliveWithoutCalls(true)
                    .build();
            try {
                return built.start();
            } catch (IOException e) {
                built.shutdownNow();
                failure = e;
            }
        }
        throw new IOException(
                "Cannot listen on port " + ports + " of " + address.getHostAddress()
                        + ": it is in use, or the address is not this machine's.",
                failure);
    }

    private static NettyServerBuilder builder(InetSocketAddress address, @Nullable Tls tls) throws IOException {
        if (tls == null) {
            return NettyServerBuilder.forAddress(address, InsecureServerCredentials.create());
        }
        ServerCredentials credentials = tls.forServer();
        try {
            return NettyServerBuilder.forAddress(address, credentials);
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(
                    "TLS needs a certificate chain in " + tls.certificate() + " and its unencrypted PKCS #8 key in "
                            + tls.key() + ", both as PEM.",
                    e);
        }
    }

    public int number() {
        return server.getPort();
    }

    /** Flight's address of this port, for those who know its machine by this name. */
    public String location(String host) {
        return (encrypted ? "grpc+tls://" : "grpc://") + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + number();
    }

    /** Breaks off all calls. */
    @Override
    public void close() {
        try {
            server.shutdownNow().awaitTermination(CLOSING_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            threads.shutdownNow();
        }
    }
}
