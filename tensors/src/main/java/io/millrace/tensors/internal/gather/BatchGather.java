package io.millrace.tensors.internal.gather;

import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.layout.BatchTooLargeException;
import io.millrace.tensors.internal.layout.Batches;
import io.millrace.tensors.internal.layout.ColumnData;
import java.util.ArrayList;
import java.util.List;

/** {@link Gather} over all columns of some batches. */
public final class BatchGather {
    private BatchGather() {}

    /**
     * Makes one batch for each set of picks, in the epoch of the first source.
     *
     * <p>It works one column at a time, so that random reads stay within what the cache can hold. It also empties the
     * list and lets go of each source column once that is copied, so that the rows are not held twice.
     */
    public static List<TensorBatch> consume(List<TensorBatch> batches, List<Picks> outputs) {
        TensorSchema schema = batches.get(0).schema();
        int epoch = batches.get(0).epoch();
        ColumnData[][] sources = byColumn(batches);
        batches.clear();
        ColumnData[][] targets = new ColumnData[outputs.size()][schema.size()];
        for (int column = 0; column < sources.length; column++) {
            try {
                for (int i = 0; i < targets.length; i++) {
                    targets[i][column] = Gather.column(sources[column], outputs.get(i));
                }
            } catch (BatchTooLargeException e) {
                throw e.in(schema.fields().get(column).name());
            }
            sources[column] = new ColumnData[0];
        }
        List<TensorBatch> results = new ArrayList<>(targets.length);
        for (int i = 0; i < targets.length; i++) {
            results.add(Batches.of(schema, targets[i], outputs.get(i).rows(), epoch));
        }
        return results;
    }

    private static ColumnData[][] byColumn(List<TensorBatch> batches) {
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
        return sources;
    }
}
