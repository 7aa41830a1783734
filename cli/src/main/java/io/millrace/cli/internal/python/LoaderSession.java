package io.millrace.cli.internal.python;

import static java.util.Objects.requireNonNull;

import io.millrace.cli.internal.bench.ReaderMetricsReporter;
import io.millrace.cli.internal.bench.TimeSpent;
import io.millrace.cli.internal.job.EmbeddedFlink;
import io.millrace.cli.internal.job.LocalSink;
import io.millrace.cli.internal.storage.RemoteStores;
import io.millrace.feed.internal.local.SplitTurns;
import io.millrace.feed.internal.local.TrainerLink;
import io.millrace.feed.internal.request.PlanReply;
import io.millrace.feed.internal.request.Request;
import io.millrace.feed.internal.request.RequestOptions;
import io.millrace.feed.internal.request.TransformChain;
import io.millrace.serializers.TensorTypes;
import io.millrace.source.internal.ReadOptions;
import io.millrace.source.internal.StepReads;
import io.millrace.source.internal.steps.LocalPlanning;
import io.millrace.source.internal.steps.StepEmitter;
import io.millrace.source.internal.steps.StepSource;
import io.millrace.splits.internal.discovery.Notices;
import io.millrace.splits.internal.steps.CountedPlan;
import io.millrace.splits.internal.steps.StepRead;
import io.millrace.splits.internal.steps.StepSplit;
import io.millrace.tensors.TensorBatch;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RpcOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.function.FunctionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Plans a Python loader's dataset, and runs a job from wherever the loader wants to be. Requests are carried out in their
 * order on a thread of its own, since the caller must go on reading the loader's receipts.
 */
final class LoaderSession {
    private static final long MOST_HELD_BYTES = 64 << 20;

    private record Opened(CountedPlan plan, Configuration options, TransformChain transforms) {}

    /** It is chained to the sink, whose {@link SplitTurns} have copied a split's frames away when they take its last batch. */
    private record Emitter(TransformChain transforms) implements StepEmitter<Tuple3<Long, Boolean, TensorBatch>> {
        @Override
        public void emit(TensorBatch batch, StepSplit split, SourceOutput<Tuple3<Long, Boolean, TensorBatch>> output) {
            output.collect(Tuple3.of(split.sequence(), split.isFinished(), transforms.apply(batch)));
        }

        @Override
        public boolean releasesSplits() {
            return true;
        }
    }

    private final TrainerLink link;
    private final Replies replies;
    private final Notices notices;
    private final CompletableFuture<EmbeddedFlink> cluster;
    private final ExecutorService requests = Executors.newSingleThreadExecutor();
    private @Nullable Opened opened;
    private CompletableFuture<?> job = CompletableFuture.completedFuture(null);

    /** Starts the cluster at once, to have it up by the time that the footers are read. */
    LoaderSession(TrainerLink link, Replies replies, int mostReaders) {
        this.link = link;
        this.replies = replies;
        notices = new Notices(replies::warn);
        cluster = CompletableFuture.supplyAsync(
                FunctionUtils.uncheckedSupplier(() -> new EmbeddedFlink(mostReaders, patientSettings())),
                work -> new Thread(work).start());
    }

    /** A trainer may pause for as long as it likes, also with this process stopped or with the machine asleep. */
    static Configuration patientSettings() {
        return ReaderMetricsReporter.settings()
                .set(HeartbeatManagerOptions.HEARTBEAT_TIMEOUT, Duration.ofDays(200))
                .set(RpcOptions.ASK_TIMEOUT_DURATION, Duration.ofDays(1))
                .set(TaskManagerOptions.TASK_CANCELLATION_TIMEOUT, Duration.ZERO)
                .set(PipelineOptions.OBJECT_REUSE, true);
    }

    void handle(Request request) {
        requests.execute(() -> {
            long number = request.number("request");
            try {
                stopJob();
                if (request.text("type").equals("open")) {
                    open(number, request);
                } else {
                    start(number, request);
                }
            } catch (Exception | Error e) {
                replies.fail(number, e);
            }
        });
    }

    /** A request that is refused leaves the plan as it was. */
    private void open(long number, Request request) throws Exception {
        List<String> paths = request.list("paths", String.class);
        Configuration options = RequestOptions.parse(request.object("options"), ReadOptions.ALL)
                .set(ReadOptions.EPOCHS, PlanReply.EPOCHS);
        ReadOptions.check(options);
        if (opened == null) {
            RemoteStores.connect(
                    paths, System.getenv(), request.object("storage").texts());
        }
        StepRead read = StepReads.resolve(paths, options, notices);
        if (options.contains(ReadOptions.SEED) && read.spec().seed() == null) {
            notices.warn("seed does nothing without shuffle=True or shuffle_row_groups=True.");
        }
        TransformChain transforms = new TransformChain(read.schema(), request.list("transforms", Request.class));
        CountedPlan plan = LocalPlanning.plan(read, options, notices, new LocalPlanning.Progress() {});
        Map<String, Object> reply = new HashMap<>(PlanReply.of(plan, transforms));
        reply.put("request", number);
        opened = new Opened(plan, options, transforms);
        replies.send(reply);
    }

    private void start(long number, Request request) {
        Opened dataset = requireNonNull(opened, "no dataset is open");
        SplitTurns turns = new SplitTurns(MOST_HELD_BYTES, (split, frame) -> {
            TimeSpent readers = ReaderMetricsReporter.peek();
            link.send(
                    frame,
                    Map.of(
                            "request",
                            number,
                            "split",
                            split,
                            "storage_ms",
                            readers.storage(),
                            "decoding_ms",
                            readers.decoding()));
        });
        LocalSink<Tuple3<Long, Boolean, TensorBatch>> sink =
                new LocalSink<>(record -> turns.add(record.f0, record.f2, record.f1));
        TransformChain transforms = dataset.transforms();
        StepSource<Tuple3<Long, Boolean, TensorBatch>> source = new StepSource<>(
                dataset.plan().read().startingAt(request.text("position")),
                dataset.options(),
                dataset.plan(),
                new Emitter(transforms));
        StreamExecutionEnvironment env =
                cluster.join().newEnvironment().setParallelism(dataset.options().get(ReadOptions.PARALLELISM));
        env.fromSource(
                        source,
                        WatermarkStrategy.noWatermarks(),
                        "Millrace",
                        Types.TUPLE(Types.LONG, Types.BOOLEAN, TensorTypes.batches(transforms.outputSchema())))
                .sinkTo(sink);
        // A cancelled job fails too, but Python has moved on by then, and passes over what bears an older number.
        job = cluster.join().submit(env).handle((result, failure) -> {
            sink.close();
            replies.fail(number, failure != null ? failure : new IllegalStateException("The last epoch is over."));
            return null;
        });
    }

    /** Waits for the job to end, so that two never hold memory at once. One that is still being submitted is missed at first. */
    private void stopJob() throws InterruptedException, ExecutionException {
        while (!job.isDone()) {
            cluster.join().cancelAll();
            try {
                job.get(100, TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                // Ask again.
            }
        }
        ReaderMetricsReporter.drain();
    }
}
