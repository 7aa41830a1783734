package io.millrace.e2e.cluster;

import io.millrace.source.TensorSource;
import io.millrace.tensors.TensorBatch;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.testutils.junit.SharedObjectsExtension;

/** Lets each reader emit only so many batches. A reader that has to wait leaves its task free to take checkpoints. */
public final class Valve {
    private final int[] permits;
    private boolean open;
    private int snapshots;
    private int ended;
    private CompletableFuture<Void> change = new CompletableFuture<>();

    public Valve(int readers) {
        permits = new int[readers];
    }

    /** Allows some readers more batches. */
    public synchronized void allow(int batches, IntPredicate readers) {
        Arrays.setAll(permits, reader -> permits[reader] + (readers.test(reader) ? batches : 0));
        change.complete(null);
        change = new CompletableFuture<>();
    }

    /** As {@link #allow}, and waits until all have been emitted. */
    public void pass(int batches, IntPredicate readers) throws Exception {
        allow(batches, readers);
        LoopbackCluster.await("the readers have emitted " + batches + " batches", this::isSpent);
    }

    public void pass(int batches) throws Exception {
        pass(batches, reader -> true);
    }

    public synchronized void open() {
        open = true;
        change.complete(null);
    }

    /** How often a reader has taken a snapshot. */
    public synchronized int snapshots() {
        return snapshots;
    }

    /** How often a reader has reached the end of its input. */
    public synchronized int ended() {
        return ended;
    }

    public DataStream<TensorBatch> read(
            StreamExecutionEnvironment env, TensorSource source, SharedObjectsExtension shared) {
        return read(env, source, shared, WatermarkStrategy.noWatermarks());
    }

    public DataStream<TensorBatch> read(
            StreamExecutionEnvironment env,
            TensorSource source,
            SharedObjectsExtension shared,
            WatermarkStrategy<TensorBatch> watermarks) {
        return env.fromSource(
                        new ValvedSource(source, shared.add(this)), watermarks, "source", source.getProducedType())
                .uid("source");
    }

    /** Done if the reader may emit; else done when that may have changed. */
    synchronized CompletableFuture<Void> passage(int reader) {
        return open || permits[reader] > 0 ? CompletableFuture.completedFuture(null) : change;
    }

    synchronized void polled(int reader, InputStatus status) {
        permits[reader] -= status == InputStatus.MORE_AVAILABLE ? 1 : 0;
        ended += status == InputStatus.END_OF_INPUT ? 1 : 0;
    }

    synchronized void snapshotTaken() {
        snapshots++;
    }

    private synchronized boolean isSpent() {
        return IntStream.of(permits).allMatch(left -> left == 0);
    }
}
