package io.millrace.feed.internal.flight;

import io.millrace.serializers.DatasetException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.util.ExceptionUtils;

/**
 * A failure as a trainer is told of it.
 *
 * @param kind value, dataset or other: which exception Python raises
 * @param message the sentence to show
 * @param lasting whether trying again would fail in the same way
 */
public record Refusal(String kind, String message, boolean lasting) {
    private static final Pattern CAUSE =
            Pattern.compile("(?m)^(?:Caused by: )?([\\w.$]+(?:Exception|Error|Throwable)): (.*)$");

    public static Refusal of(Throwable failure) {
        return ofTrace(ExceptionUtils.stringifyException(failure));
    }

    /** Finds the cause in a stack trace, which is all that a cluster tells in a form that every version shares. */
    public static Refusal ofTrace(String trace) {
        String root = trace.lines().findFirst().orElse("");
        for (Matcher cause = CAUSE.matcher(trace); cause.find(); ) {
            String type = cause.group(1);
            root = type + ": " + cause.group(2);
            if (type.equals(DatasetException.class.getName())) {
                return new Refusal("dataset", cause.group(2), true);
            } else if (type.equals(IllegalArgumentException.class.getName())) {
                return new Refusal("value", cause.group(2), true);
            } else if (type.equals(OutOfMemoryError.class.getName())) {
                return new Refusal(
                        "other",
                        "The job has run out of memory (" + cause.group(2)
                                + "). Give it more, or lower parallelism, batch-size or shuffle-memory.",
                        true);
            } else if (type.matches("java\\.lang\\.(ClassNotFoundException|NoClassDefFoundError|NoSuchMethodError)")) {
                return new Refusal(
                        "other",
                        "The cluster needs Millrace's bundle and its flight jar in lib/, both of one release (" + root
                                + ").",
                        true);
            }
        }
        return new Refusal("other", root, false);
    }

    public Map<String, Object> note() {
        return Map.of("type", "error", "kind", kind, "message", message);
    }
}
