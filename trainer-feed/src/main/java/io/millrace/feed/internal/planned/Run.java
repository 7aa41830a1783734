package io.millrace.feed.internal.planned;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;

/** One start of the job: from the earliest place that a rank wants, for all ranks whose steps lie on its way. */
final class Run {
    enum End {
        /** The ranks want something else. */
        MOVED,
        /** The job has ended, or a subtask has gone. */
        BROKEN
    }

    final String id = UUID.randomUUID().toString();
    final String key = UUID.randomUUID().toString();
    final CompletableFuture<End> end = new CompletableFuture<>();
    final CountDownLatch stopped = new CountDownLatch(1);
    final Seat first;

    private final Map<Integer, Seat> served = new HashMap<>();
    private final int worldSize;
    private final Map<Integer, String> locations = new TreeMap<>();
    private final List<BlockingQueue<Map<String, ?>>> subtasks = new ArrayList<>();

    Run(Collection<Seat> seats, int worldSize) {
        this.worldSize = worldSize;
        first = Collections.min(
                seats,
                Comparator.<Seat>comparingInt(seat -> seat.from.place().epoch())
                        .thenComparingLong(seat -> seat.from.place().row()));
        for (Seat seat : seats) {
            if (first.from.stepAt(seat.from) >= 0 && seat.transforms.equals(first.transforms)) {
                served.put(seat.rank, seat);
            }
        }
    }

    synchronized List<Seat> seats() {
        return List.copyOf(served.values());
    }

    synchronized boolean serves(Seat seat) {
        return seat.equals(served.get(seat.rank));
    }

    /** Takes a subtask in, and returns what it is to be told, now and later. The last one lets the ranks begin. */
    synchronized BlockingQueue<Map<String, ?>> register(int subtask, int count, String location) {
        List<Long> from = new ArrayList<>(Collections.nCopies(worldSize, RankQueues.NEVER));
        served.forEach((rank, seat) -> from.set(rank, first.from.stepAt(seat.from)));
        BlockingQueue<Map<String, ?>> notes = new LinkedBlockingQueue<>();
        notes.add(Map.of("type", "run", "run", id, "from", from));
        subtasks.add(notes);
        locations.put(subtask, location);
        if (locations.size() == count) {
            served.forEach((rank, seat) ->
                    seat.grant.complete(new Seat.Grant(id, from.get(rank), List.copyOf(locations.values()))));
        }
        return notes;
    }

    /** Goes on without a rank, unless it was the last. */
    synchronized void release(int rank) {
        if (served.remove(rank) != null) {
            subtasks.forEach(notes -> notes.add(Map.of("type", "left", "rank", rank)));
        }
        if (served.isEmpty()) {
            end.complete(End.MOVED);
        }
    }
}
