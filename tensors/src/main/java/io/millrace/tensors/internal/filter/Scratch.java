package io.millrace.tensors.internal.filter;

import java.util.ArrayList;
import java.util.List;

/** The working arrays that all tests of one condition share. Their size depends on neither batch nor filter length. */
final class Scratch {
    /** Rows are tested in chunks of this many, which stay in the processor's cache. A power of two. */
    static final int ROWS = 1024;

    /** Whether each row of the chunk passes, at its {@link #slot}. */
    final boolean[] passes = new boolean[ROWS];

    final byte[] truths = new byte[ROWS];
    final long[] keys = new long[ROWS];
    final long[] secondKeys = new long[ROWS];

    /** Elements of lists, which row each belongs to, and how it fared. */
    final int[] elements = new int[ROWS];

    final int[] owners = new int[ROWS];
    final byte[] elementTruths = new byte[ROWS];

    private final List<int[]> rowsByDepth = new ArrayList<>();

    /** Chunks begin at multiples of their size. */
    static int slot(int row) {
        return row & (ROWS - 1);
    }

    /** A list of rows for the use of one level of the tree. */
    int[] rows(int depth) {
        while (rowsByDepth.size() <= depth) {
            rowsByDepth.add(new int[ROWS]);
        }
        return rowsByDepth.get(depth);
    }
}
