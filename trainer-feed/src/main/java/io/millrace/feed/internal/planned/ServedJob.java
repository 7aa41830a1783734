package io.millrace.feed.internal.planned;

import static java.util.Objects.requireNonNull;

import io.millrace.feed.internal.flight.Wire;
import io.millrace.feed.internal.request.Request;
import io.millrace.feed.internal.request.RequestOptions;
import io.millrace.feed.internal.request.TransformChain;
import io.millrace.serializers.TensorTypes;
import io.millrace.source.internal.ReadOptions;
import io.millrace.source.internal.StepOptions;
import io.millrace.source.internal.StepReads;
import io.millrace.source.internal.steps.StepSource;
import io.millrace.splits.internal.discovery.Notices;
import io.millrace.splits.internal.steps.CountedPlan;
import io.millrace.splits.internal.steps.StepRead;
import io.millrace.tensors.TensorBatch;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * The job that reads for all ranks from one position on, until it is cancelled.
 *
 * @param plan from that position
 * @param options the read options
 * @param transforms the trainers' built-in ones
 * @param network for its subtasks
 * @param key by which the coordinator knows them. Trainers never learn it
 */
public record ServedJob(
        CountedPlan plan, Configuration options, List<Request> transforms, Network network, String key) {
    /** Runs on a cluster's JobManager, with the result of {@link #argument}. Text holds in every version of Flink. */
    public static void main(String[] args) throws Exception {
        Request given = Wire.parseRequest(args[0]);
        Configuration options = RequestOptions.parse(given.object("options"), ReadOptions.ALL);
        StepRead read = StepReads.resolve(given.list("paths", String.class), options, Notices.toLog());
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        build(
                env,
                read,
                null,
                options,
                given.list("transforms", Request.class),
                Network.parse(given.object("network")),
                given.text("key"));
        env.executeAsync("millrace serve");
    }

    /** The position holds the files and their counts, so the cluster comes to the same plan. */
    String argument() {
        StepRead read = plan.read();
        Configuration fixed =
                new Configuration(options).set(StepOptions.START_POSITION, requireNonNull(read.startPosition()));
        fixed.removeConfig(StepOptions.START_STEP);
        Long tableVersion = read.datasets().get(0).tableVersion();
        if (tableVersion != null && read.datasets().size() == 1) {
            fixed.set(ReadOptions.TABLE_VERSION, tableVersion);
        }
        return Wire.request(
                "job",
                Map.of(
                        "paths", read.spec().locations(),
                        "options", RequestOptions.format(fixed, ReadOptions.ALL),
                        "transforms", transforms,
                        "network", network.format(),
                        "key", key));
    }

    /** Builds it for a cluster in this JVM. */
    public void buildIn(StreamExecutionEnvironment env) {
        build(env, plan.read(), plan, options, transforms, network, key);
    }

    private static void build(
            StreamExecutionEnvironment env,
            StepRead read,
            @Nullable CountedPlan plan,
            Configuration options,
            List<Request> transforms,
            Network network,
            String key) {
        // Only the trainers know where to go on, so Flink must neither keep a place nor start again by itself.
        env.configure(new Configuration()
                .set(RestartStrategyOptions.RESTART_STRATEGY, "none")
                .set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING)
                .set(PipelineOptions.OBJECT_REUSE, true));
        env.getCheckpointConfig().disableCheckpointing();
        options.getOptional(ReadOptions.PARALLELISM).ifPresent(env::setParallelism);
        StepSource<Tuple3<Long, Boolean, TensorBatch>> source = new StepSource<>(
                read,
                options,
                plan,
                (batch, split, records) -> records.collect(Tuple3.of(split.sequence(), split.isFinished(), batch)));
        env.fromSource(
                        source,
                        WatermarkStrategy.noWatermarks(),
                        "Millrace",
                        Types.TUPLE(Types.LONG, Types.BOOLEAN, TensorTypes.batches(read.schema())))
                .sinkTo(new StepSink(new TransformChain(read.schema(), transforms), network, key))
                .name("Trainers");
    }
}
