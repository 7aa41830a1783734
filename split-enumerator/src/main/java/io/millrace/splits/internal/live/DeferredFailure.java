package io.millrace.splits.internal.live;

import static java.util.Objects.requireNonNull;

import io.millrace.splits.internal.enumerator.PlanningFailure;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A failure that waits until the rows found before it are emitted and, in a job that is seen to take checkpoints, until
 * sinks have committed them. Otherwise every restart would fail again before it had delivered them.
 */
final class DeferredFailure {
    private static final Logger LOG = LoggerFactory.getLogger(DeferredFailure.class);

    private @Nullable Throwable failure;
    private boolean takesCheckpoints;
    private boolean emitted;
    private long firstWithAll = Long.MAX_VALUE;

    void defer(Throwable cause) {
        LOG.warn("The job will fail once the rows found so far are delivered.", cause);
        failure = cause;
    }

    /** Says whether all that was found is emitted, which a reader's restart may take back. */
    void setEmitted(boolean all) {
        emitted = all && failure != null;
        if (!emitted) {
            firstWithAll = Long.MAX_VALUE;
        } else if (!takesCheckpoints) {
            throw PlanningFailure.unchecked(requireNonNull(failure));
        }
    }

    void onSnapshot(long checkpoint) {
        if (emitted) {
            firstWithAll = Math.min(firstWithAll, checkpoint);
        }
    }

    /** Sinks hear of a checkpoint when the enumerator does, so they get until the next one to commit. */
    void onCheckpointComplete(long checkpoint) {
        takesCheckpoints = true;
        if (checkpoint > firstWithAll) {
            throw PlanningFailure.unchecked(requireNonNull(failure));
        }
    }
}
