package io.millrace.tensors.internal.filter;

import java.util.Arrays;

/**
 * A short cut into a sorted array. Keys that share a slot are left to a binary search, so no choice of keys makes a
 * look-up slower than that.
 */
final class HashIndex {
    static final int ABSENT = -1;
    static final int CROWDED = -2;

    private static final int MAX_BITS = 22;

    private final int[] slots;
    private final int shift;

    HashIndex(long[] hashes) {
        // With 8 to 16 slots a key, about one in ten shares its slot.
        int bits = Math.min(MAX_BITS, 35 - Integer.numberOfLeadingZeros(hashes.length));
        shift = 64 - bits;
        slots = new int[1 << bits];
        Arrays.fill(slots, ABSENT);
        for (int i = 0; i < hashes.length; i++) {
            int slot = slot(hashes[i]);
            slots[slot] = slots[slot] == ABSENT ? i : CROWDED;
        }
    }

    /** The one position that could hold a key of this hash, or ABSENT, or CROWDED. */
    int find(long hash) {
        return slots[slot(hash)];
    }

    private int slot(long hash) {
        return (int) ((hash * 0x9E3779B97F4A7C15L) >>> shift);
    }
}
