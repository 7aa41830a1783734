package io.millrace.cli.internal.job;

import io.millrace.operators.TensorStream;
import io.millrace.operators.internal.batch.Batcher;
import io.millrace.operators.internal.shuffle.ShuffleOperator;
import io.millrace.serializers.TensorTypes;
import io.millrace.source.internal.DatasetSource;
import io.millrace.source.internal.ReadOptions;
import io.millrace.source.internal.ReadSpecs;
import io.millrace.splits.internal.plan.PlannedFile;
import io.millrace.splits.internal.plan.Planner;
import io.millrace.splits.internal.plan.ReadSpec;
import io.millrace.tensors.LastBatch;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A dataset with the options to read it by. */
public record ReadJob(ReadSpec spec, Configuration options) {
    public static ReadJob of(List<String> paths, Configuration options) {
        ReadJob job = new ReadJob(ReadSpecs.resolve(paths, options, null), options);
        if (job.shuffles()) {
            ShuffleOperator.checkFitsHeap(
                    options.get(ReadOptions.SHUFFLE_MEMORY).getBytes());
        }
        return job;
    }

    public int parallelism() {
        return options.get(ReadOptions.PARALLELISM);
    }

    public boolean shuffles() {
        return options.get(ReadOptions.SHUFFLE);
    }

    public boolean isEndless() {
        return spec.epochs() == ReadSpec.ENDLESS;
    }

    /** The schema of the finished batches. */
    public TensorSchema outputSchema() {
        return Batcher.outputSchema(spec.schema(), options.get(ReadOptions.LAST_BATCH));
    }

    /** Reads every footer, and so refuses a dataset with a bad file before Flink is started for it. */
    public List<PlannedFile> plan() {
        List<PlannedFile> files = Planner.plan(spec, ReadOptions.readerMemory(options));
        if (isEndless()
                && options.get(ReadOptions.LAST_BATCH) == LastBatch.DROP
                && rowsOf(files) < options.get(ReadOptions.BATCH_SIZE)) {
            throw new IllegalArgumentException("An epoch has " + rowsOf(files)
                    + " rows, fewer than batch-size, so dropping last batches would leave nothing, for ever.");
        }
        return files;
    }

    private static long rowsOf(List<PlannedFile> files) {
        return files.stream()
                .flatMapToLong(file -> Arrays.stream(file.groupRows()))
                .sum();
    }

    /** The rows of all epochs, or -1 for endless ones. */
    public long countRows() {
        long rows = rowsOf(plan());
        return isEndless() ? -1 : rows * spec.epochs();
    }

    /** Source, shuffle and batching, chained in each subtask. */
    public DataStream<TensorBatch> stream(StreamExecutionEnvironment env) {
        TensorStream stream = TensorStream.from(env.fromSource(
                DatasetSource.ofBatches(spec, options),
                WatermarkStrategy.noWatermarks(),
                "Millrace",
                TensorTypes.batches(spec.schema())));
        if (shuffles()) {
            stream = stream.shuffleBuffer(options.get(ReadOptions.SHUFFLE_MEMORY), options.get(ReadOptions.SEED));
        }
        return stream.batch(options.get(ReadOptions.BATCH_SIZE), options.get(ReadOptions.LAST_BATCH))
                .toDataStream();
    }
}
