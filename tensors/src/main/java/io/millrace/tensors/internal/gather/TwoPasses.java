package io.millrace.tensors.internal.gather;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A reordering in two passes, neither of which reaches far at random. The first deals the rows, in their old order, to
 * a part of a scratch array for each output. The second shuffles within such a part, which fits a core's own cache.
 *
 * @param places by old row, where it goes in the scratch array; null if the rows keep their order there
 * @param picks by new row, where it is found in the scratch array
 * @param length the rows that the scratch array needs room for
 */
record TwoPasses(int @Nullable [] places, int[] picks, int length) {
    /** A shorter column fits that cache whole. */
    private static final int LEAST_ROWS = 1 << 15;
    /** So that the two arrays take at most 16 MB. */
    private static final int MOST_ROWS = 1 << 21;

    /** Rows left free after each part. Parts of a round size would otherwise compete for the same sets of the cache. */
    private static final int GAP = 88;

    /** Where an output's part begins, if there are parts. */
    static int partStart(int[] bounds, int output) {
        return bounds[output] + GAP * output;
    }

    /** All the shuffling is left to the second pass. */
    static TwoPasses direct(int[] order) {
        return new TwoPasses(null, order, order.length);
    }

    static TwoPasses of(int[] order, int[] bounds) {
        if (order.length < LEAST_ROWS || order.length > MOST_ROWS || bounds.length > order.length / GAP / 8) {
            return direct(order);
        }
        int[] places = new int[order.length];
        for (int output = 0; output + 1 < bounds.length; output++) {
            for (int i = bounds[output]; i < bounds[output + 1]; i++) {
                places[order[i]] = output;
            }
        }
        int[] next = new int[bounds.length];
        Arrays.setAll(next, output -> partStart(bounds, output));
        for (int row = 0; row < places.length; row++) {
            places[row] = next[places[row]]++;
        }
        int[] picks = new int[order.length];
        for (int i = 0; i < picks.length; i++) {
            picks[i] = places[order[i]];
        }
        return new TwoPasses(places, picks, order.length + GAP * bounds.length);
    }
}
