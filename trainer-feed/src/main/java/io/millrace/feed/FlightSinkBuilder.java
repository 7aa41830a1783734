package io.millrace.feed;

import static java.util.Objects.requireNonNull;

import io.millrace.feed.internal.flight.Tls;
import io.millrace.feed.internal.stream.StreamSettings;
import io.millrace.tensors.TensorSchema;
import org.apache.flink.configuration.MemorySize;
import org.jspecify.annotations.Nullable;

/** Sets up a {@link FlightSink}. Hosts and files are those of each TaskManager, so no secret is part of the job. */
public final class FlightSinkBuilder {
    private final TensorSchema schema;
    private String host = "127.0.0.1";
    private int port = 8815;
    private long bufferBytes = 32 << 20;
    private @Nullable String tokenFile;
    private @Nullable Tls tls;

    FlightSinkBuilder(TensorSchema schema) {
        this.schema = requireNonNull(schema, "schema");
    }

    /** The address to listen on, such as 0.0.0.0. It is loopback by default, and any other needs a token. */
    public FlightSinkBuilder host(String host) {
        this.host = requireNonNull(host, "host");
        return this;
    }

    /** The first subtask's port, 8815 by default. Each further subtask takes the next. */
    public FlightSinkBuilder port(int port) {
        if (port < 1 || port > 65_535) {
            throw new IllegalArgumentException("port is " + port + ", and must be from 1 to 65535.");
        }
        this.port = port;
        return this;
    }

    /** What each subtask holds for trainers before it pushes back, 32 MB by default. It is part of checkpoints. */
    public FlightSinkBuilder bufferMemory(MemorySize size) {
        if (size.getBytes() < 1) {
            throw new IllegalArgumentException("bufferMemory must be at least one byte.");
        }
        bufferBytes = size.getBytes();
        return this;
    }

    /** The file with the token that trainers must give. By default it is the variable MILLRACE_TOKEN, if that is set. */
    public FlightSinkBuilder tokenFile(String path) {
        tokenFile = requireNonNull(path, "path");
        return this;
    }

    /** Serves over TLS, with the PEM files of a certificate chain and of its unencrypted PKCS #8 key. */
    public FlightSinkBuilder tls(String certificateFile, String keyFile) {
        tls = new Tls(requireNonNull(certificateFile, "certificateFile"), requireNonNull(keyFile, "keyFile"));
        return this;
    }

    public FlightSink build() {
        return new FlightSink(new StreamSettings(schema, host, port, bufferBytes, tokenFile, tls));
    }
}
