package io.millrace.feed.internal.planned;

import io.millrace.feed.internal.flight.Call;
import io.millrace.feed.internal.flight.Message;
import io.millrace.feed.internal.flight.Refusal;
import io.millrace.feed.internal.flight.Wire;
import io.millrace.feed.internal.frames.FrameSchema;
import io.millrace.feed.internal.request.PlanReply;
import io.millrace.feed.internal.request.Request;
import io.millrace.feed.internal.request.TransformChain;
import io.millrace.splits.internal.order.StepSchedule;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Answers the calls to a coordinator: those of loaders, of plain Flight clients, and of the job's subtasks. */
final class Desk implements Call.Service {
    private static final long NEWS_MILLIS = 250;
    private static final long PLAIN_TIMEOUT_SECONDS = 600;

    /** Why the last job failed, if it did and is being tried again. */
    volatile @Nullable String lastFailure;

    private final Plans plans;
    private final Roster roster;

    Desk(Plans plans, Roster roster) {
        this.plans = plans;
        this.roster = roster;
    }

    @Override
    public void answer(Request request, Call call) throws Exception {
        if (call.wantsInfo()) {
            servePlain(request, call);
            return;
        } else if (!call.isExchange()) {
            throw new IllegalArgumentException(
                    "This address has no data. Read at the locations that GetFlightInfo gives.");
        }
        switch (request.text("type")) {
            case "describe" -> call.send(Message.note(describe(plans.of(request), request)));
            case "attach" -> attach(request, call);
            case "leave" -> roster.leave(request.integer("rank"), request.text("trainer"));
            case "subtask" -> register(request, call);
            default ->
                throw new IllegalArgumentException(
                        "The server knows no such request. It may be older than the client.");
        }
    }

    private static TransformChain transforms(Plans.Placed from, Request request) {
        return new TransformChain(from.plan().read().schema(), request.list("transforms", Request.class));
    }

    private static Map<String, Object> describe(Plans.Placed from, Request request) {
        Map<String, Object> reply = new HashMap<>(PlanReply.of(from.plan(), transforms(from, request)));
        reply.put("window_bytes", from.plan().read().order().memory());
        return reply;
    }

    private static Seat seat(Plans.Placed from, Request request, String trainer) {
        int ranks = from.plan().schedule().batching().worldSize();
        int rank = ranks == 1 && !request.has("rank") ? 0 : request.integer("rank");
        if (rank < 0 || rank >= ranks) {
            throw new IllegalArgumentException("rank is " + rank + ", and the server's world size is " + ranks + ".");
        }
        return new Seat(rank, trainer, from, request.list("transforms", Request.class));
    }

    /** The call stays open for as long as the seat lasts, which is how a trainer's death is noticed. */
    private void attach(Request request, Call call) throws InterruptedException, ExecutionException {
        Plans.Placed from = plans.of(request);
        // The server may have been started again with other options, and the loader has to see that.
        call.send(Message.note(describe(from, request)));
        Seat seat = seat(from, request, request.text("trainer"));
        roster.sit(seat);
        try {
            String told = "";
            while (!isAnswered(seat)) {
                String reason = reason(seat);
                if (!reason.equals(told)) {
                    call.send(Message.note(Map.of("type", "waiting", "message", reason)));
                    told = reason;
                }
            }
            if (!seat.end.isDone()) {
                Seat.Grant grant = seat.grant.get();
                call.send(Message.note(Map.of(
                        "type",
                        "ready",
                        "run",
                        grant.run(),
                        "step",
                        grant.step(),
                        "locations",
                        grant.locations(),
                        "ticket",
                        Wire.request("steps", Map.of("run", grant.run(), "rank", seat.rank)))));
            }
            call.send(Message.note(seat.end.get().map(Refusal::note).orElse(Map.of("type", "again"))));
        } finally {
            roster.lose(seat);
        }
    }

    /** A plain client keeps no call open, so its seat lasts as long as the job. */
    private void servePlain(Request request, Call call) throws InterruptedException, ExecutionException, IOException {
        Plans.Placed from = plans.of(request);
        TransformChain transforms = transforms(from, request);
        int epochs = request.has("epochs") ? request.integer("epochs") : 1;
        if (epochs < 1) {
            throw new IllegalArgumentException("epochs is " + epochs + ", and must be at least 1.");
        }
        long seconds = request.has("timeout") ? request.number("timeout") : PLAIN_TIMEOUT_SECONDS;
        long began = System.nanoTime();
        String trainer = UUID.randomUUID().toString();
        Seat seat;
        do {
            seat = seat(from, request, trainer);
            roster.sit(seat);
            try {
                while (!isAnswered(seat)) {
                    checkTime(seat, began, seconds);
                }
                Refusal failure = seat.end.getNow(Optional.empty()).orElse(null);
                if (failure != null) {
                    throw new IllegalArgumentException(failure.message());
                } else if (seat.end.isDone()) {
                    checkTime(seat, began, seconds);
                }
            } catch (InterruptedException | IOException e) {
                roster.lose(seat);
                throw e;
            }
        } while (seat.end.isDone());
        Seat.Grant grant = seat.grant.get();
        StepSchedule schedule = from.plan().schedule();
        long until = grant.step() + schedule.stepsFrom(from.place()) + (epochs - 1L) * schedule.stepsPerEpoch();
        call.send(Message.info(
                request,
                FrameSchema.message(transforms.outputSchema(), transforms.padded()),
                Wire.request("steps", Map.of("run", grant.run(), "rank", seat.rank, "until", until)),
                grant.locations()));
    }

    private void checkTime(Seat seat, long began, long seconds) throws IOException {
        if (TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began) >= seconds) {
            throw new IOException("Rank " + seat.rank + " has waited for " + seconds + " s. " + reason(seat));
        }
    }

    /** Waits a little for a seat to be served or ended. */
    private static boolean isAnswered(Seat seat) throws InterruptedException, ExecutionException {
        try {
            CompletableFuture.anyOf(seat.grant, seat.end).get(NEWS_MILLIS, TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException e) {
            return false;
        }
    }

    private String reason(Seat seat) {
        String failure = lastFailure;
        return roster.obstacle(seat)
                .orElse("The job has not started: "
                        + (failure == null
                                ? "the cluster may have too few free slots."
                                : "the last one failed. " + failure));
    }

    /** The call stays open until the job was stopped, which is how either end notices that the other has gone. */
    private void register(Request request, Call call) throws IOException, InterruptedException {
        Run run = roster.runOf(request.text("key"));
        try {
            BlockingQueue<Map<String, ?>> notes =
                    run.register(request.integer("subtask"), request.integer("subtasks"), request.text("location"));
            while (run.stopped.getCount() > 0) {
                Map<String, ?> note = notes.poll(1, TimeUnit.SECONDS);
                if (note != null) {
                    call.send(Message.note(note));
                }
            }
        } finally {
            run.end.complete(Run.End.BROKEN);
        }
    }
}
