package io.millrace.e2e.internal;

import io.millrace.cli.internal.bench.Tally;
import io.millrace.cli.internal.job.EmbeddedFlink;
import io.millrace.cli.internal.job.LocalSink;
import io.millrace.operators.TensorStream;
import io.millrace.source.TensorSource;
import io.millrace.tensors.TensorBatch;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The planned shuffle into a counting sink behind an exchange. Each reader and each sink has a TaskManager, so every
 * batch is serialized and crosses a socket.
 */
public final class ExchangeBenchmark {
    private static final int WORKERS = 2;

    private ExchangeBenchmark() {}

    /** Takes a dataset with an int64 {@code id}, and a number of warm passes. */
    public static void main(String[] args) throws Exception {
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "off");
        TensorSource source = TensorSource.builder(args[0]).shuffle(0).build();
        List<Tally.Pass> passes = new ArrayList<>();
        try (EmbeddedFlink flink = new EmbeddedFlink(WORKERS, new Configuration(), 2 * WORKERS, 1)) {
            for (int pass = 0; pass <= Integer.parseInt(args[1]); pass++) {
                passes.add(measure(flink, source));
            }
        }
        Rates.print(passes);
    }

    private static Tally.Pass measure(EmbeddedFlink flink, TensorSource source) {
        Tally<TensorBatch> tally = new Tally<>() {
            @Override
            public void accept(TensorBatch batch) {
                LongBuffer ids = batch.tensor("id").longs();
                long sum = 0;
                while (ids.hasRemaining()) {
                    sum += ids.get();
                }
                count(batch.rowCount(), sum);
            }
        };
        try (LocalSink<TensorBatch> sink = new LocalSink<>(tally)) {
            StreamExecutionEnvironment env = flink.newEnvironment();
            TensorStream.from(env, source)
                    .toDataStream()
                    .rebalance()
                    .sinkTo(sink)
                    .slotSharingGroup("consumers");
            flink.submit(env).join();
        }
        return tally.pass();
    }
}
