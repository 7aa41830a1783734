package io.millrace.feed.internal.stream;

import io.millrace.feed.internal.flight.Tls;
import io.millrace.tensors.TensorSchema;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a sink of any stream was built with.
 *
 * @param schema of every batch
 * @param host to listen on
 * @param port of the first subtask
 * @param bufferBytes what a subtask holds before it pushes back
 * @param tokenFile null if any token is in the environment
 * @param tls null for none
 */
public record StreamSettings(
        TensorSchema schema,
        String host,
        int port,
        long bufferBytes,
        @Nullable String tokenFile,
        @Nullable Tls tls) implements Serializable {}
