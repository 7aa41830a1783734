package io.millrace.source;

import io.millrace.serializers.TensorTypes;
import io.millrace.source.internal.steps.LocalPlanning;
import io.millrace.source.internal.steps.StepSource;
import io.millrace.splits.internal.discovery.Notices;
import io.millrace.splits.internal.steps.CountedPlan;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Source;
import org.jspecify.annotations.Nullable;

/**
 * A Flink source that reads Parquet files as {@link TensorBatch}es, in streaming or batch execution. Flink's state holds
 * each row once for each epoch, through failures, savepoints and rescaling.
 *
 * <p>By default, readers pull one row group at a time and emit batches of a few megabytes. With a shuffle, a batch size,
 * a rule for the last batch, ranks, a start, weights or windows, the source {@linkplain #plan plans its steps}: each batch has an exact size, a step
 * and a rank, and the same rows at any parallelism.
 *
 * <pre>{@code
 * TensorSource source = TensorSource.builder("s3://bucket/clicks")
 *         .columns("label", "emb_.*")
 *         .shape("emb_user", 16, 8)
 *         .shuffle(7)
 *         .batchSize(512)
 *         .epochs(10)
 *         .build();
 * }</pre>
 *
 * <p>Its splits and its state are opaque, so that their form can change.
 */
public final class TensorSource extends BatchSource {
    private static final long serialVersionUID = 1L;

    private final TensorSchema schema;
    private final @Nullable String eventTimeColumn;
    private volatile Source<TensorBatch, ?, ?> source;
    private @Nullable StepPlan plan;

    TensorSource(TensorSchema schema, @Nullable String eventTimeColumn, Source<TensorBatch, ?, ?> source) {
        this.eventTimeColumn = eventTimeColumn;
        this.schema = schema;
        this.source = source;
    }

    /** Starts a source of one or more files, folders or globs, on any of Flink's file systems. */
    public static TensorSourceBuilder builder(String path, String... morePaths) {
        return builder(Stream.concat(Stream.of(path), Stream.of(morePaths)).toList());
    }

    public static TensorSourceBuilder builder(List<String> paths) {
        return new TensorSourceBuilder(paths);
    }

    /** The columns of every batch. */
    public TensorSchema schema() {
        return schema;
    }

    /** The column that gives event time, if the source makes timestamps and watermarks. */
    public Optional<String> eventTimeColumn() {
        return Optional.ofNullable(eventTimeColumn);
    }

    /**
     * The steps, before any job runs. The first call reads the footers and, if they do not settle the filter or there are
     * windows, counts the rows on this machine's cores. A job that is submitted afterwards reads exactly these files, and
     * does not count again.
     *
     * @throws IllegalStateException if the source has no steps
     */
    public synchronized StepPlan plan() {
        if (!(source instanceof StepSource<?> steps)) {
            throw new IllegalStateException(
                    "This source reads whole row groups, and has no steps. Give it a batchSize or a shuffle.");
        } else if (plan == null) {
            CountedPlan counted =
                    LocalPlanning.plan(steps.read(), steps.options(), Notices.toLog(), new LocalPlanning.Progress() {});
            source = StepSource.ofBatches(steps.read(), steps.options(), counted);
            plan = new StepPlan(counted);
        }
        return plan;
    }

    @Override
    public TypeInformation<TensorBatch> getProducedType() {
        return TensorTypes.batches(schema());
    }

    @Override
    Source<TensorBatch, ?, ?> source() {
        return source;
    }
}
