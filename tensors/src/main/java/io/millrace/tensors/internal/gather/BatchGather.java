package io.millrace.tensors.internal.gather;

import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.layout.BatchTooLargeException;
import io.millrace.tensors.internal.layout.Batches;
import io.millrace.tensors.internal.layout.ColumnData;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** {@link Gather} over all columns of some batches. The results are of the first batch's epoch. */
public final class BatchGather {
    private BatchGather() {}

    /** One batch of the picked rows. */
    public static TensorBatch pick(List<TensorBatch> batches, Picks picks) {
        int[] bounds = {0, picks.rows()};
        return byColumn(new ArrayList<>(batches), bounds, sources -> new ColumnData[] {Gather.column(sources, picks)})
                .get(0);
    }

    /**
     * Puts all rows in a new order, and cuts that into batches. It empties the list, and lets go of each column once
     * that is copied, so that the rows are not held twice.
     *
     * @param order a permutation of the rows, which are numbered through all batches
     * @param bounds where in the order each new batch begins, and where the last ends
     */
    public static List<TensorBatch> reorder(List<TensorBatch> batches, int[] order, int[] bounds) {
        return byColumn(batches, bounds, new Reordering(order, bounds, OutputArrays.fresh())::apply);
    }

    private static List<TensorBatch> byColumn(
            List<TensorBatch> batches, int[] bounds, UnaryOperator<ColumnData[]> gather) {
        TensorSchema schema = batches.get(0).schema();
        int epoch = batches.get(0).epoch();
        ColumnData[][] sources = takeColumns(batches);
        ColumnData[][] targets = new ColumnData[bounds.length - 1][schema.size()];
        for (int column = 0; column < sources.length; column++) {
            ColumnData[] outputs;
            try {
                outputs = gather.apply(sources[column]);
            } catch (BatchTooLargeException e) {
                throw e.in(schema.fields().get(column).name());
            }
            for (int i = 0; i < targets.length; i++) {
                targets[i][column] = outputs[i];
            }
            sources[column] = new ColumnData[0];
        }
        List<TensorBatch> results = new ArrayList<>(targets.length);
        for (int i = 0; i < targets.length; i++) {
            results.add(Batches.of(schema, targets[i], bounds[i + 1] - bounds[i], epoch));
        }
        return results;
    }

    private static ColumnData[][] takeColumns(List<TensorBatch> batches) {
        TensorSchema schema = batches.get(0).schema();
        ColumnData[][] sources = new ColumnData[schema.size()][batches.size()];
        for (int i = 0; i < batches.size(); i++) {
            TensorBatch batch = batches.get(i);
            if (!batch.schema().equals(schema)) {
                throw new IllegalArgumentException(
                        "Batches of different schemas cannot be joined: " + schema + " and " + batch.schema());
            }
            for (int column = 0; column < sources.length; column++) {
                sources[column][i] = Batches.column(batch, column);
            }
        }
        batches.clear();
        return sources;
    }
}
