package io.millrace.e2e.internal.scale;

import io.millrace.cli.internal.bench.Tally;
import io.millrace.cli.internal.job.EmbeddedFlink;
import io.millrace.cli.internal.job.LocalSink;
import io.millrace.source.TensorSource;
import io.millrace.tensors.TensorBatch;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Reads a dataset and a larger one with the planned shuffle, and takes the time and the peak heap of each. */
final class Growth {
    private static final int BATCH_ROWS = 512;
    private static final int HEAP_SAMPLES = 100;
    private static final int WARM_UPS = 3;

    private record Timed(Tally.Pass pass, double seconds) {}

    private final EmbeddedFlink flink;

    Growth(EmbeddedFlink flink) {
        this.flink = flink;
    }

    Map<String, Object> compare(String small, String large) {
        for (int i = 0; i < WARM_UPS; i++) {
            read(small, batch -> {});
        }
        List<Timed> smalls = new ArrayList<>();
        List<Timed> larges = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            smalls.add(read(small, batch -> {}));
            larges.add(read(large, batch -> {}));
            smalls.add(read(small, batch -> {}));
        }
        // The peak comes only when the readers' windows happen to coincide, so both get as many chances to show it.
        long sampled = larges.get(0).pass().rows();
        return Map.of(
                "small", describe(smalls, peakHeap(small, sampled)),
                "large", describe(larges, peakHeap(large, sampled)));
    }

    private static Map<String, Object> describe(List<Timed> passes, long heap) {
        return Map.of(
                "rows", passes.stream().map(timed -> timed.pass().rows()).toList(),
                "id_sums", passes.stream().map(timed -> timed.pass().idSum()).toList(),
                "seconds", passes.stream().map(Timed::seconds).toList(),
                "heap_bytes", heap);
    }

    /** The most that is left by full collections, which are spread evenly over the passes that give so many rows. */
    private long peakHeap(String dataset, long rows) {
        AtomicLong peak = new AtomicLong();
        AtomicLong done = new AtomicLong();
        while (done.get() < rows) {
            read(dataset, batch -> {
                long after = done.addAndGet(batch.rowCount());
                if (after * HEAP_SAMPLES / rows > (after - batch.rowCount()) * HEAP_SAMPLES / rows) {
                    peak.accumulateAndGet(ScaleBenchmark.liveHeap(), Math::max);
                }
            });
        }
        return peak.get();
    }

    /** From {@code build()} to the job's end. */
    private Timed read(String dataset, Consumer<TensorBatch> observer) {
        Tally<TensorBatch> tally = new Tally<>() {
            @Override
            public void accept(TensorBatch batch) {
                LongBuffer ids = batch.tensor("id").longs();
                long sum = 0;
                while (ids.hasRemaining()) {
                    sum += ids.get();
                }
                count(batch.rowCount(), sum);
                observer.accept(batch);
            }
        };
        long start = System.nanoTime();
        TensorSource source =
                TensorSource.builder(dataset).shuffle(0).batchSize(BATCH_ROWS).build();
        try (LocalSink<TensorBatch> sink = new LocalSink<>(tally)) {
            StreamExecutionEnvironment env = flink.newEnvironment();
            env.fromSource(source, WatermarkStrategy.noWatermarks(), "Millrace").sinkTo(sink);
            flink.submit(env).join();
        }
        return new Timed(tally.pass(), ScaleBenchmark.secondsSince(start));
    }
}
