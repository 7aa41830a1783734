package io.millrace.e2e.release;

import io.millrace.e2e.cluster.Ledger;
import io.millrace.e2e.cluster.Timeline;
import io.millrace.e2e.cluster.Valve;
import io.millrace.operators.Packing;
import io.millrace.operators.Replay;
import io.millrace.operators.TensorStream;
import io.millrace.sink.TensorSink;
import io.millrace.source.TensorSource;
import io.millrace.source.TensorSourceBuilder;
import io.millrace.tensors.TensorBatch;
import java.time.Duration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.testutils.junit.SharedObjectsExtension;

/** The jobs whose savepoints are kept. They stand for users' programs: add others, but do not change these. */
record StoredJobs(StreamExecutionEnvironment env, Valve valve, SharedObjectsExtension shared) {
    static final String DATASET = RootedFileSystem.STORE + "dataset";
    static final String OUTPUT = RootedFileSystem.STORE + "output";
    static final int EPOCHS = 2;
    static final int FIRST_KEPT = 10;

    private static final MemorySize MEMORY = MemorySize.parse("8kb");

    static TensorSourceBuilder shuffled() {
        return TensorSource.builder(DATASET)
                .shuffle(7)
                .shuffleMemory(MEMORY)
                .batchSize(16)
                .epochs(EPOCHS);
    }

    /** Whole row groups under a filter, through the shuffle buffer and batching, into the sink. */
    Ledger rowGroups() {
        TensorSource source = TensorSource.builder(DATASET)
                .where("id >= " + FIRST_KEPT)
                .shuffleRowGroups(7)
                .epochs(EPOCHS)
                .build();
        DataStream<TensorBatch> batches = TensorStream.from(valve.read(env, source, shared), "rows")
                .shuffleBuffer(MEMORY, 7)
                .batch(37)
                .toDataStream();
        batches.sinkTo(TensorSink.builder(OUTPUT, source.schema()).build()).uid("output");
        return keep(batches);
    }

    Ledger steps() {
        return keep(valve.read(env, shuffled().build(), shared));
    }

    /** A watch in event time, with a replay's memory and a packer beside it. */
    Timeline watch() {
        TensorSource source = TensorSource.builder(DATASET)
                .watch(Duration.ofMillis(20))
                .eventTime("id", Duration.ZERO)
                .build();
        DataStream<TensorBatch> batches = valve.read(env, source, shared);
        TensorStream.from(batches, "replayed")
                .batchWithReplay(16, Replay.recent(MEMORY, 0.5, 7))
                .select("tokens")
                .pack(Packing.toLength(50), "tokens")
                .toDataStream()
                .sinkTo(new DiscardingSink<>())
                .uid("nowhere");
        Timeline timeline = new Timeline();
        timeline.attachTo(batches, shared);
        return timeline;
    }

    private Ledger keep(DataStream<TensorBatch> batches) {
        Ledger ledger = new Ledger();
        ledger.attachTo(batches, shared);
        return ledger;
    }
}
