package io.millrace.splits.internal.enumerator;

import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;

/**
 * Fails a job whose planner has failed, but not before a reader is there. Flink keeps no state for a source that has
 * finished, and after a failover starts a new enumerator for it and no reader. Its dataset may be gone by then.
 */
public final class PlanningFailure {
    private final SplitEnumeratorContext<?> context;
    private @Nullable RuntimeException held;

    public PlanningFailure(SplitEnumeratorContext<?> context) {
        this.context = context;
    }

    /** Throws a failure, or holds it until {@link #readerCame}. Returns whether there was one. */
    public boolean report(@Nullable Throwable failure) {
        if (failure == null) {
            return false;
        }
        held = unchecked(failure);
        if (!context.registeredReaders().isEmpty()) {
            throw held;
        }
        return true;
    }

    public void readerCame() {
        if (held != null) {
            throw held;
        }
    }

    public static RuntimeException unchecked(Throwable failure) {
        return failure instanceof RuntimeException cause
                ? cause
                : new IllegalStateException("The dataset could not be planned", failure);
    }
}
