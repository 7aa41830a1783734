package io.millrace.feed.internal.planned;

import io.millrace.feed.internal.flight.Refusal;
import java.util.concurrent.CompletableFuture;

/** A Flink cluster, which runs one served job at a time. */
public interface JobRunner {
    /** Submits a job. The future tells why it has ended, also if it could not start, and never fails. */
    CompletableFuture<Refusal> start(ServedJob job) throws InterruptedException;

    /** Cancels the last job, if it has not ended, and waits until the next can have its place. */
    void stop() throws InterruptedException;
}
