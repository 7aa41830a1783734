package io.millrace.feed.internal.planned;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.feed.internal.flight.Refusal;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Who is there. A rank is seated, has left by closing its loader, or is away. A job starts once no rank is away, and ends as
 * soon as any rank takes a new seat or loses its own. All others are then told to ask again, from wherever they are.
 */
final class Roster {
    private static final int MOST_NAMED = 10;

    private final int worldSize;
    private final Map<Integer, Seat> seats = new HashMap<>();
    /** The last trainer to leave each rank. Its farewell may have overtaken its wish for a seat. */
    private final Map<Integer, String> departed = new HashMap<>();

    private final BitSet left = new BitSet();
    private @Nullable Run run;

    Roster(int worldSize) {
        this.worldSize = worldSize;
    }

    /** The newer of two trainers wins, since the older may be dead without anyone knowing yet. */
    synchronized void sit(Seat seat) {
        if (seat.trainer.equals(departed.get(seat.rank))) {
            seat.end.complete(Optional.of(new Refusal("other", "The loader was closed.", true)));
            return;
        }
        Seat old = seats.put(seat.rank, seat);
        if (old != null) {
            old.end.complete(
                    old.trainer.equals(seat.trainer)
                            ? Optional.empty()
                            : Optional.of(new Refusal(
                                    "other",
                                    "Another trainer has connected as rank " + seat.rank
                                            + ". A server feeds one trainer for each rank.",
                                    true)));
        }
        left.clear(seat.rank);
        if (run != null) {
            run.end.complete(Run.End.MOVED);
        }
        notifyAll();
    }

    /** The seat's connection has ended. */
    synchronized void lose(Seat seat) {
        if (seats.remove(seat.rank, seat) && run != null && run.serves(seat)) {
            run.end.complete(Run.End.MOVED);
        }
    }

    synchronized void leave(int rank, String trainer) {
        Seat seat = seats.get(rank);
        if (rank < 0 || rank >= worldSize || (seat != null && !seat.trainer.equals(trainer))) {
            return;
        }
        departed.put(rank, trainer);
        seats.remove(rank);
        left.set(rank);
        if (run != null) {
            run.release(rank);
        }
        if (left.cardinality() == worldSize) {
            // That training is over, and the next begins with all its ranks.
            left.clear();
        }
        notifyAll();
    }

    synchronized Run awaitRun() throws InterruptedException {
        while (seats.isEmpty() || seats.size() + left.cardinality() < worldSize) {
            wait();
        }
        run = new Run(seats.values(), worldSize);
        return run;
    }

    /** Ends a run's seats. A lasting failure goes to every rank, also to those that have already asked again. */
    synchronized void dismiss(Run ended, @Nullable Refusal failure) {
        run = null;
        for (Seat seat : failure == null ? ended.seats() : List.copyOf(seats.values())) {
            seats.remove(seat.rank, seat);
            seat.end.complete(Optional.ofNullable(failure));
        }
    }

    synchronized Run runOf(String key) throws IOException {
        if (run == null || !MessageDigest.isEqual(key.getBytes(UTF_8), run.key.getBytes(UTF_8))) {
            throw new IOException("The server no longer wants this job.");
        }
        return run;
    }

    /** Why a seat has not been served yet, if another rank is the reason. */
    synchronized Optional<String> obstacle(Seat seat) {
        if (run != null) {
            return run.serves(seat)
                    ? Optional.empty()
                    : Optional.of(
                            "Rank " + run.first.rank
                                    + " has another position or other transforms, and one job cannot serve both. Give all ranks the same.");
        }
        List<String> away = IntStream.range(0, worldSize)
                .filter(rank -> !seats.containsKey(rank) && !left.get(rank))
                .mapToObj(Integer::toString)
                .toList();
        if (away.size() < 2) {
            return away.stream().findFirst().map(rank -> "Rank " + rank + " of " + worldSize + " is not connected.");
        }
        return Optional.of("Ranks " + String.join(", ", away.subList(0, Math.min(away.size(), MOST_NAMED)))
                + (away.size() > MOST_NAMED ? " and " + (away.size() - MOST_NAMED) + " more" : "") + " of " + worldSize
                + " are not connected.");
    }
}
