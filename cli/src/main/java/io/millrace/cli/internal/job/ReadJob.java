package io.millrace.cli.internal.job;

import io.millrace.cli.internal.terminal.Terminal;
import io.millrace.operators.TensorStream;
import io.millrace.operators.internal.batch.Batcher;
import io.millrace.operators.internal.shuffle.ShuffleOperator;
import io.millrace.serializers.TensorTypes;
import io.millrace.source.internal.DatasetSource;
import io.millrace.source.internal.ReadOptions;
import io.millrace.source.internal.ReadSpecs;
import io.millrace.splits.internal.discovery.Notices;
import io.millrace.splits.internal.plan.BoundFile;
import io.millrace.splits.internal.plan.DatasetRead;
import io.millrace.splits.internal.plan.Planner;
import io.millrace.splits.internal.plan.ReadSpec;
import io.millrace.splits.internal.plan.RowCount;
import io.millrace.tensors.LastBatch;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A dataset with the options to read it by. */
public record ReadJob(DatasetRead read, Configuration options, Notices notices) {
    public static ReadJob of(List<String> paths, Configuration options, Terminal terminal) {
        Notices notices = new Notices(warning -> terminal.messages().println("WARN " + Terminal.printable(warning)));
        ReadJob job = new ReadJob(ReadSpecs.resolve(paths, options, notices), options, notices);
        if (job.shuffles()) {
            ShuffleOperator.checkFitsHeap(
                    options.get(ReadOptions.SHUFFLE_MEMORY).getBytes());
        }
        return job;
    }

    public ReadSpec spec() {
        return read.spec();
    }

    public int parallelism() {
        return options.get(ReadOptions.PARALLELISM);
    }

    public boolean shuffles() {
        return options.get(ReadOptions.SHUFFLE);
    }

    public boolean isEndless() {
        return spec().epochs() == ReadSpec.ENDLESS;
    }

    /** The schema of the finished batches. */
    public TensorSchema outputSchema() {
        return Batcher.outputSchema(spec().schema(), options.get(ReadOptions.LAST_BATCH));
    }

    /** Reads every footer, and so refuses a dataset with a bad file before Flink is started for it. */
    public <T> List<T> scan(Function<BoundFile, T> digest) {
        return Planner.scan(read, ReadOptions.readerMemory(options), notices, digest);
    }

    /** The rows of all epochs, or -1 if they are endless or only reading would tell. */
    public long countRows() {
        refuseIdling();
        RowCount count = RowCount.sum(scan(BoundFile::count));
        return isEndless() || !count.exact() ? -1 : count.rows() * spec().epochs();
    }

    /** Refuses endless epochs that would each drop all their rows. */
    public void refuseIdling() {
        if (!isEndless() || options.get(ReadOptions.LAST_BATCH) != LastBatch.DROP) {
            return;
        }
        RowCount count = RowCount.sum(scan(BoundFile::count));
        if (count.rows() < options.get(ReadOptions.BATCH_SIZE)) {
            throw new IllegalArgumentException("An epoch has " + (count.exact() ? "" : "at most ") + count.rows()
                    + " rows, fewer than batch-size, so dropping last batches would leave nothing, for ever.");
        }
    }

    /** Source, shuffle and batching, chained in each subtask. */
    public DataStream<TensorBatch> stream(StreamExecutionEnvironment env) {
        TensorStream stream = TensorStream.from(env.fromSource(
                DatasetSource.ofBatches(read, options),
                WatermarkStrategy.noWatermarks(),
                "Millrace",
                TensorTypes.batches(spec().schema())));
        if (shuffles()) {
            stream = stream.shuffleBuffer(options.get(ReadOptions.SHUFFLE_MEMORY), options.get(ReadOptions.SEED));
        }
        return stream.batch(options.get(ReadOptions.BATCH_SIZE), options.get(ReadOptions.LAST_BATCH))
                .toDataStream();
    }
}
