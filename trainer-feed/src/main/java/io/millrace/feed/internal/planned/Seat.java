package io.millrace.feed.internal.planned;

import io.millrace.feed.internal.flight.Refusal;
import io.millrace.feed.internal.request.Request;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A rank's wish to be served from a place on. It lasts for one job at most. */
final class Seat {
    /** Where to read, and the job's number for the first step. */
    record Grant(String run, long step, List<String> locations) {}

    final int rank;
    final String trainer;
    final Plans.Placed from;
    final List<Request> transforms;
    final CompletableFuture<Grant> grant = new CompletableFuture<>();
    /** With a failure to show, or empty if the rank is to ask again. */
    final CompletableFuture<Optional<Refusal>> end = new CompletableFuture<>();

    Seat(int rank, String trainer, Plans.Placed from, List<Request> transforms) {
        this.rank = rank;
        this.trainer = trainer;
        this.from = from;
        this.transforms = transforms;
    }
}
