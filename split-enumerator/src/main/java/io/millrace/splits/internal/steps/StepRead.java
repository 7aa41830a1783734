package io.millrace.splits.internal.steps;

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
