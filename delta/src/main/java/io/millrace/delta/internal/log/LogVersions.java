package io.millrace.delta.internal.log;

import io.millrace.delta.internal.Refusal;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The versions that a log can rebuild: from its first commit or, once that is cleaned up, its oldest checkpoint. */
record LogVersions(long first, long last) {
    private static final Pattern COMMIT = Pattern.compile("(00\\d{18})\\.json");
    private static final Pattern CHECKPOINT = Pattern.compile(
            "(00\\d{18})\\.checkpoint\\.(?:parquet|\\d{10}\\.(0\\d{9})\\.parquet|[^.]+\\.(?:json|parquet))");

    static LogVersions of(Collection<String> names) {
        long first = Long.MAX_VALUE;
        long last = -1;
        Map<String, Integer> partsSeen = new HashMap<>();
        for (String name : names) {
            Matcher commit = COMMIT.matcher(name);
            Matcher checkpoint = CHECKPOINT.matcher(name);
            if (commit.matches()) {
                long version = Long.parseLong(commit.group(1));
                first = version == 0 ? 0 : first;
                last = Math.max(last, version);
            } else if (checkpoint.matches()) {
                long version = Long.parseLong(checkpoint.group(1));
                int parts = checkpoint.group(2) == null ? 1 : Integer.parseInt(checkpoint.group(2));
                if (partsSeen.merge(version + "/" + parts, 1, Integer::sum) == parts) {
                    first = Math.min(first, version);
                }
                last = Math.max(last, version);
            }
        }
        if (last < 0) {
            throw new Refusal(DeltaLog.FOLDER + " holds no commit. The table was never written, or its log was lost.");
        } else if (first > last) {
            throw new Refusal("its log is damaged: it has neither the first commit nor a complete checkpoint.");
        }
        return new LogVersions(first, last);
    }

    /** The version asked for, or the latest. */
    long choose(@Nullable Long version) {
        if (version == null) {
            return last;
        } else if (version < first || version > last) {
            throw new Refusal("it has no version " + version + ". "
                    + (first == last ? "Its only version is " : "Its versions are " + first + " to ") + last + ".");
        }
        return version;
    }
}
