package io.millrace.cli.internal.python;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.cli.internal.Failures;
import io.millrace.cli.internal.storage.RemoteStores;
import io.millrace.feed.internal.local.TrainerLink;
import io.millrace.serializers.DatasetException;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Map;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Tells Python of failures and warnings. */
final class Replies {
    private static final String WARNING = "WARN ";

    private final TrainerLink link;

    Replies(TrainerLink link) {
        this.link = link;
    }

    void warn(String message) {
        send(Map.of("type", "warning", "message", message));
    }

    /** Reports what has become of the request with this number. */
    void fail(long request, Throwable failure) {
        String kind = "other";
        for (Throwable cause = failure; cause != null && kind.equals("other"); cause = cause.getCause()) {
            if (cause instanceof DatasetException) {
                kind = "dataset";
            } else if (cause instanceof IllegalArgumentException && cause.getMessage() != null) {
                kind = "value";
            } else if (cause instanceof OutOfMemoryError) {
                kind = "memory";
            }
        }
        String message = kind.equals("other") ? rootOf(failure).toString() : String.valueOf(Failures.describe(failure));
        send(Map.of(
                "type",
                "error",
                "request",
                request,
                "kind",
                kind,
                "message",
                message + RemoteStores.advice(message),
                "trace",
                ExceptionUtils.stringifyException(failure)));
    }

    private static Throwable rootOf(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause == null ? failure : rootOf(cause);
    }

    /** A stream for the logger, which sends its warnings to Python and passes all else on. */
    PrintStream warningsOf(PrintStream others) {
        return new PrintStream(others, true, UTF_8) {
            @Override
            public void println(@Nullable String line) {
                if (line != null && line.startsWith(WARNING)) {
                    warn(line.substring(WARNING.length()));
                } else {
                    super.println(line);
                }
            }
        };
    }

    void send(Map<String, ?> message) {
        try {
            link.send(message);
        } catch (IOException e) {
            // Python has gone, and the main thread ends the process as it finds the same.
        }
    }
}
