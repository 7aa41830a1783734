package io.millrace.e2e.internal.scale;

import static java.util.Objects.requireNonNull;

import com.sun.management.GarbageCollectorMXBean;
import io.millrace.cli.internal.job.EmbeddedFlink;
import io.millrace.cli.internal.job.LocalSink;
import io.millrace.cli.internal.terminal.Terminal;
import io.millrace.source.TensorSource;
import io.millrace.source.internal.DatasetSource;
import io.millrace.source.internal.ReadOptions;
import io.millrace.source.internal.ReadSpecs;
import io.millrace.splits.internal.discovery.Notices;
import io.millrace.splits.internal.enumerator.EnumeratorState;
import io.millrace.splits.internal.plan.RowSplit;
import io.millrace.tensors.TensorBatch;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The measurements behind {@code e2e/benchmark scale}, one for each run. It prints them as JSON. */
public final class ScaleBenchmark {
    private static final int READERS = 2;
    private static final int STATE_SAMPLES = 20;
    private static final int LONGEST_COLLECTION_WAIT_SECONDS = 30;

    private ScaleBenchmark() {}

    /** The script {@code e2e/bench/scale-job} tells the arguments. */
    public static void main(String[] args) throws Exception {
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "off");
        Map<String, Object> result = switch (args[0]) {
            case "first" -> firstBatch(args[1]);
            case "state" -> state(args[1], Long.parseLong(args[2]));
            case "enumerator" ->
                new Simulation(Integer.parseInt(args[1]), Integer.parseInt(args[2]), args[3].equals("blocks"))
                        .run(args[3].equals("seeded") ? 0L : null);
            case "growth" -> {
                try (EmbeddedFlink flink = new EmbeddedFlink(READERS, new Configuration())) {
                    yield new Growth(flink).compare(args[1], args[2]);
                }
            }
            default -> throw new IllegalArgumentException("There is no measurement '" + args[0] + "'");
        };
        new Terminal(System.out, System.err, false, false).printJson(result);
    }

    /** On a cluster that is up, in a JVM that has read nothing yet. */
    private static Map<String, Object> firstBatch(String dataset) throws Exception {
        CompletableFuture<Long> arrival = new CompletableFuture<>();
        try (LocalSink<TensorBatch> sink = new LocalSink<>(batch -> arrival.complete(System.nanoTime()));
                EmbeddedFlink flink = new EmbeddedFlink(READERS, new Configuration())) {
            long start = System.nanoTime();
            TensorSource source = TensorSource.builder(dataset).build();
            double built = secondsSince(start);
            StreamExecutionEnvironment env = flink.newEnvironment();
            env.fromSource(source, WatermarkStrategy.noWatermarks(), "Millrace").sinkTo(sink);
            CompletableFuture.anyOf(arrival, flink.submit(env)).join();
            if (!arrival.isDone()) {
                throw new IllegalStateException("The job ended without a batch");
            }
            return Map.of(
                    "build_seconds",
                    built,
                    "first_batch_seconds",
                    (arrival.join() - start) / 1e9,
                    "columns",
                    source.schema().size());
        }
    }

    /** The largest checkpoint during the first of two epochs, after which the plan holds every file. */
    private static Map<String, Object> state(String dataset, long groups) throws Exception {
        Configuration options = new Configuration().set(ReadOptions.EPOCHS, 2);
        DatasetSource<TensorBatch> source =
                DatasetSource.ofBatches(ReadSpecs.resolve(List.of(dataset), options, Notices.toLog()), options);
        Coordinator coordinator = new Coordinator(READERS, 1, (split, host) -> {});
        long start = System.nanoTime();
        int largest = 0;
        try (SplitEnumerator<RowSplit, EnumeratorState> enumerator = source.createEnumerator(coordinator)) {
            coordinator.start(enumerator);
            for (int sample = 1; sample <= STATE_SAMPLES; sample++) {
                coordinator.runUntil(enumerator, groups * sample / STATE_SAMPLES);
                largest = Math.max(
                        largest,
                        source.getEnumeratorCheckpointSerializer().serialize(enumerator.snapshotState(sample)).length);
            }
            return Map.of(
                    "state_bytes",
                    largest,
                    "seconds",
                    secondsSince(start),
                    "splits",
                    coordinator.runUntil(enumerator, Long.MAX_VALUE));
        }
    }

    static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }

    /**
     * What a full collection leaves, by its own record, which leaves out whatever other threads allocate after it. The JVM
     * passes over a request while native code such as Snappy's holds an array, so it is repeated until one has run.
     */
    static long liveHeap() {
        GarbageCollectorMXBean full = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class).stream()
                .filter(collector -> collector.getName().matches(".*(MarkSweep|Old).*"))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("Use the parallel, serial or G1 collector"));
        long before = full.getCollectionCount();
        long start = System.nanoTime();
        while (full.getCollectionCount() == before) {
            if (secondsSince(start) > LONGEST_COLLECTION_WAIT_SECONDS) {
                throw new IllegalStateException("The JVM does not collect on request");
            }
            System.gc();
        }
        Map<String, MemoryUsage> left = full.getLastGcInfo().getMemoryUsageAfterGc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> requireNonNull(left.get(pool.getName())).getUsed())
                .sum();
    }
}
