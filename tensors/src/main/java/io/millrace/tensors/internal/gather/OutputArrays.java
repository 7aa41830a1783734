package io.millrace.tensors.internal.gather;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Supplies the arrays of a {@link Reordering}'s outputs. Batches are immutable and mostly the collector's, so those are new.
 * But a consumer that copies every batch away can give them back, which saves clearing and collecting them.
 */
public final class OutputArrays {
    /** Smaller arrays cost less to allocate than to find. */
    private static final int LEAST_BYTES = 4096;

    private final boolean reuses;
    private final NavigableMap<Integer, Deque<byte[]>> spare = new TreeMap<>();
    private List<byte[]> taken = new ArrayList<>();

    private OutputArrays(boolean reuses) {
        this.reuses = reuses;
    }

    public static OutputArrays fresh() {
        return new OutputArrays(false);
    }

    public static OutputArrays reused() {
        return new OutputArrays(true);
    }

    boolean reuses() {
        return reuses;
    }

    /** An array of at least this length and with any contents. */
    synchronized byte[] take(int length) {
        if (!reuses || length < LEAST_BYTES) {
            return new byte[length];
        }
        Integer fitting = spare.ceilingKey(length);
        byte[] array = fitting != null && fitting - length <= length / 8 ? pop(fitting) : replace(length);
        taken.add(array);
        return array;
    }

    /** An array that begins with a buffer's first bytes. A new one is written once, where {@link #take} would clear it first. */
    byte[] copyOf(byte[] buffer, int length) {
        if (!reuses) {
            return Arrays.copyOf(buffer, length);
        }
        byte[] array = take(length);
        System.arraycopy(buffer, 0, array, 0, length);
        return array;
    }

    /** Spare arrays of as many bytes make way for a new one, so that no more is held than was ever needed at once. */
    private byte[] replace(int length) {
        for (long freed = 0; freed < length && !spare.isEmpty(); ) {
            Integer smaller = spare.floorKey(length);
            freed += pop(smaller == null ? spare.firstKey() : smaller).length;
        }
        // The next rows may be a little longer.
        return new byte[length + length / 32];
    }

    private byte[] pop(int length) {
        Deque<byte[]> alike = requireNonNull(spare.get(length));
        if (alike.size() == 1) {
            spare.remove(length);
        }
        return alike.pop();
    }

    /**
     * Ends a round of taking.
     *
     * @return what gives this round's arrays back, to be run at most once, by any thread, when nothing refers to them
     */
    public synchronized Runnable endRound() {
        List<byte[]> round = taken;
        taken = new ArrayList<>();
        return () -> giveBack(round);
    }

    private synchronized void giveBack(List<byte[]> arrays) {
        arrays.forEach(array -> spare.computeIfAbsent(array.length, length -> new ArrayDeque<>())
                .push(array));
    }
}
