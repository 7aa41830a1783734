package io.millrace.delta.internal.log;

import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import io.millrace.delta.internal.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns Kernel's failures, which are wrapped many times over and may quote a whole commit, into one line. */
final class Failures {
    private static final int LONGEST_CAUSE = 300;

    private Failures() {}

    static String explain(Throwable failure, @Nullable String logFile) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        String message = cause.getMessage() == null ? cause.toString() : cause.getMessage();
        if (cause instanceof Refusal) {
            return message;
        } else if (cause instanceof UnsupportedTableFeatureException unsupported) {
            return ReaderFeatures.unsupported(unsupported.getUnsupportedFeatures());
        } else if (cause instanceof UnsupportedProtocolVersionException protocol) {
            return "it needs reader version " + protocol.getMinReaderVersion()
                    + " of the Delta protocol, and Millrace reads up to version 3.";
        } else if (cause instanceof StackOverflowError) {
            message = "it is nested too deeply";
        } else if (message.contains("maxCatalogVersion")) {
            // Kernel asks for an argument that only a catalog can give, with no exception type of its own.
            return ReaderFeatures.unsupported(List.of("catalogManaged"));
        }
        return "its log is damaged or out of reach" + (logFile == null ? "" : " (last read: " + logFile + ")") + ": "
                + firstLine(message);
    }

    private static String firstLine(String message) {
        String line = message.strip().lines().findFirst().orElse("");
        // As in InputFile.nameOf: a path may hold a password.
        line = line.replaceAll("(://[^/:@\\s]*):[^/@\\s]*@", "$1:***@");
        return line.length() > LONGEST_CAUSE ? line.substring(0, LONGEST_CAUSE) + "..." : line;
    }
}
