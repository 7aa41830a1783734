package io.millrace.source.internal.converted;

import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Where a converted source's event time comes from. */
public record TimeColumn(
        String name, Duration delay, @Nullable Duration idleTimeout) implements Serializable {
    /** Long enough for a reader's first split to arrive, before another reader's rows could make its rows late. */
    private static final Duration WAIT_FOR_SPLITS = Duration.ofSeconds(5);

    private static final Duration LONGEST = Duration.ofDays(36_500);

    public TimeColumn {
        if (delay.isNegative() || delay.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException("The delay is between 0 and a hundred years, not " + delay);
        } else if (idleTimeout != null
                && (idleTimeout.compareTo(Duration.ofMillis(1)) < 0 || idleTimeout.compareTo(LONGEST) > 0)) {
            throw new IllegalArgumentException(
                    "The idle timeout is between a millisecond and a hundred years, not " + idleTimeout);
        }
    }

    long splitTimeoutNanos() {
        return idleTimeout == null ? Long.MAX_VALUE : idleTimeout.toNanos();
    }

    long noSplitTimeoutNanos() {
        return (idleTimeout == null ? WAIT_FOR_SPLITS : idleTimeout).toNanos();
    }
}
