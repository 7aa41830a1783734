package io.millrace.operators.internal.shuffle;

import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.internal.gather.Picks;
import io.millrace.tensors.internal.random.SeededRandom;
import java.util.ArrayList;
import java.util.List;

/** All rows of some batches in a random order: for each place, a batch and a row in it. */
record RowPermutation(int[] sources, int[] rows) {
    /** Fisher and Yates's shuffle, done while the arrays fill. */
    static RowPermutation of(List<TensorBatch> batches, SeededRandom random) {
        int total = batches.stream().mapToInt(TensorBatch::rowCount).sum();
        int[] sources = new int[total];
        int[] rows = new int[total];
        int filled = 0;
        for (int source = 0; source < batches.size(); source++) {
            int count = batches.get(source).rowCount();
            for (int row = 0; row < count; row++, filled++) {
                int other = random.nextInt(filled + 1);
                sources[filled] = sources[other];
                rows[filled] = rows[other];
                sources[other] = source;
                rows[other] = row;
            }
        }
        return new RowPermutation(sources, rows);
    }

    Picks range(int from, int to) {
        return Picks.rows(sources, rows, from, to);
    }

    /** Cuts the order into pieces of at most {@code pieceRows}, one of which ends at {@code boundary}. */
    List<Picks> cut(int boundary, int pieceRows) {
        List<Picks> pieces = new ArrayList<>();
        int from = 0;
        while (from < rows.length) {
            int to = (int) Math.min((long) from + pieceRows, from < boundary ? boundary : rows.length);
            pieces.add(range(from, to));
            from = to;
        }
        return pieces;
    }
}
