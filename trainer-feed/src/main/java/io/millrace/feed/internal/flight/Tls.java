package io.millrace.feed.internal.flight;

import io.grpc.ChannelCredentials;
import io.grpc.ServerCredentials;
import io.grpc.TlsChannelCredentials;
import io.grpc.TlsServerCredentials;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;

/** The PEM files of a server's certificate chain and of its key, by paths that hold in every process that serves. */
public record Tls(String certificate, String key) implements Serializable {
    ServerCredentials forServer() throws IOException {
        return TlsServerCredentials.create(readable(certificate), readable(key));
    }

    /** For calling a server that has this same certificate. */
    ChannelCredentials forClient() throws IOException {
        return TlsChannelCredentials.newBuilder()
                .trustManager(readable(certificate))
                .build();
    }

    private static File readable(String path) {
        File file = new File(path);
        if (!file.isFile() || !file.canRead()) {
            throw new IllegalArgumentException(
                    "The TLS file " + path + " cannot be read. Every process that serves needs it.");
        }
        return file;
    }
}
