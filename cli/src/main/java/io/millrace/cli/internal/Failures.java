package io.millrace.cli.internal;

import io.millrace.serializers.DatasetException;
import io.millrace.tensors.internal.text.Sizes;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Finds the sentence worth showing under the layers in which Flink wraps a failure. */
public final class Failures {
    private Failures() {}

    /** Null where the reader of our output has left, as {@code | head} does, which needs no comment. */
    public static @Nullable String describe(Throwable failure) {
        Throwable root = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof DatasetException
                    || (cause instanceof IllegalArgumentException && cause.getMessage() != null)) {
                return cause.getMessage();
            } else if (cause instanceof OutOfMemoryError) {
                return "The job does not fit a heap of "
                        + Sizes.format(Runtime.getRuntime().maxMemory())
                        + ". Lower --parallelism, --batch-size or --shuffle-memory, or raise the heap, as in MILLRACE_JAVA_OPTS=-Xmx8g.";
            }
            root = cause;
        }
        if (root instanceof IOException && "Broken pipe".equals(root.getMessage())) {
            return null;
        }
        return failure instanceof IOException ? failure.getMessage() : root + " (--verbose shows where)";
    }
}
