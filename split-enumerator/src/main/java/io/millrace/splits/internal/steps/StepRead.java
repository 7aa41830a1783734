package io.millrace.splits.internal.steps;

import io.millrace.serializers.internal.binding.ColumnSpec;
import io.millrace.splits.internal.order.Batching;
import io.millrace.splits.internal.order.OrderSettings;
import io.millrace.splits.internal.plan.DatasetRead;
import io.millrace.splits.internal.plan.ReadSpec;
import io.millrace.tensors.LastBatch;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.gather.BatchFiller;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that is settled about a source of planned steps as its job is built.
 *
 * @param datasets one, or those that are mixed
 * @param spec what the order depends on, for a position to be checked against
 * @param order how the order is drawn
 * @param batching how it is cut
 * @param windows set if the job's rows are sequence windows
 * @param startStep the steps to pass over
 * @param startPosition where to begin instead
 */
public record StepRead(
        List<DatasetRead> datasets,
        ReadSpec spec,
        OrderSettings order,
        Batching batching,
        @Nullable WindowRead windows,
        long startStep,
        @Nullable String startPosition)
        implements Serializable {

    /** The columns of every batch. */
    public TensorSchema schema() {
        return batching.lastBatch() == LastBatch.PAD ? BatchFiller.extend(spec.schema()) : spec.schema();
    }

    /**
     * As {@link DatasetRead#withColumns}, where each dataset must be given the same names and types. The order of a
     * shuffle depends on the columns. Sequence windows take a provenance column as any other: it has a value for each
     * row of the window. A column that their offsets name must stay.
     */
    public StepRead withColumns(Function<DatasetRead, List<ColumnSpec>> columns) {
        List<DatasetRead> changed = datasets.stream()
                .map(dataset -> dataset.withColumns(columns.apply(dataset)))
                .toList();
        TensorSchema rows = changed.get(0).spec().schema();
        if (!changed.stream().allMatch(dataset -> dataset.spec().schema().equals(rows))) {
            throw new IllegalArgumentException("Mixed datasets need the same columns.");
        }
        WindowRead newWindows = windows == null ? null : new WindowRead(windows.windows(), rows, windows.keys());
        return new StepRead(
                changed,
                spec.withColumns(
                        newWindows == null ? rows : newWindows.shape().outputSchema(),
                        changed.get(0).rows().columns()),
                order,
                batching,
                newWindows,
                startStep,
                startPosition);
    }

    /** The same read, from a position on. */
    public StepRead startingAt(String position) {
        return new StepRead(datasets, spec, order, batching, windows, 0, position);
    }

    /** What a checkpoint must agree on. It counts in batches, and its readers are each at another. */
    public ReadSpec checkpointSpec() {
        Map<String, String> settings = new HashMap<>(spec.settings());
        settings.put("batch-size", Integer.toString(batching.batchSize()));
        settings.put("last-batch", batching.lastBatch().name().toLowerCase(Locale.ROOT));
        settings.put("world-size", Integer.toString(batching.worldSize()));
        if (batching.rank() != null) {
            settings.put("rank", batching.rank().toString());
        }
        if (datasets.size() > 1) {
            settings.put("the order of the paths", spec.names().toString());
        }
        return new ReadSpec(spec.locations(), spec.schema(), settings, spec.epochs(), spec.seed());
    }
}
