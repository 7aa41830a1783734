package io.millrace.operators;

import static java.util.Objects.requireNonNull;

import io.millrace.operators.internal.batch.BatchOperator;
import io.millrace.operators.internal.batch.Batcher;
import io.millrace.operators.internal.shuffle.Receive;
import io.millrace.operators.internal.shuffle.Scatter;
import io.millrace.operators.internal.shuffle.ShuffleOperator;
import io.millrace.serializers.TensorTypes;
import io.millrace.serializers.internal.flink.SerializerTypeInfo;
import io.millrace.source.TensorSource;
import io.millrace.source.internal.ReadOptions;
import io.millrace.tensors.LastBatch;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorRecord;
import io.millrace.tensors.TensorSchema;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * Shuffles and batches a stream of tensors. Each step is a checkpointed operator, chained to the one before at the
 * same parallelism.
 *
 * <pre>{@code
 * DataStream<TensorBatch> batches = TensorStream.from(env, source)
 *         .shuffleBuffer(MemorySize.ofMebiBytes(64), seed)
 *         .batch(512)
 *         .toDataStream();
 * }</pre>
 */
public final class TensorStream {
    private final DataStream<TensorBatch> stream;
    private final @Nullable String uid;
    private final @Nullable ShuffleOperator lastShuffle;
    /** How often each kind of step has been added, in this stream and those that share its start. */
    private final Map<String, Integer> steps;

    private TensorStream(
            DataStream<TensorBatch> stream,
            @Nullable String uid,
            @Nullable ShuffleOperator lastShuffle,
            Map<String, Integer> steps) {
        this.stream = stream;
        this.uid = uid;
        this.lastShuffle = lastShuffle;
        this.steps = steps;
    }

    /** Reads a source, without watermarks. */
    public static TensorStream from(StreamExecutionEnvironment env, TensorSource source) {
        return from(env.fromSource(source, WatermarkStrategy.noWatermarks(), "Millrace"));
    }

    /**
     * Reads a source, and derives the uid of the source and of each step from the given one, so that a savepoint still
     * fits when the rest of the job changes.
     */
    public static TensorStream from(StreamExecutionEnvironment env, TensorSource source, String uid) {
        return from(
                env.fromSource(source, WatermarkStrategy.noWatermarks(), uid).uid(uid), uid);
    }

    /** Starts from any stream of batches. */
    public static TensorStream from(DataStream<TensorBatch> batches) {
        return new TensorStream(batches, null, null, new HashMap<>());
    }

    /** Starts from any stream of batches, and derives the uid of each step from the given one. */
    public static TensorStream from(DataStream<TensorBatch> batches, String uid) {
        return new TensorStream(batches, requireNonNull(uid, "uid"), null, new HashMap<>());
    }

    /** As {@link #shuffleBuffer(MemorySize, long)}, with 64 MB. */
    public TensorStream shuffleBuffer(long seed) {
        return shuffleBuffer(ReadOptions.SHUFFLE_MEMORY.defaultValue(), seed);
    }

    /**
     * Shuffles each subtask's rows within a buffer, and never mixes two epochs in a batch. Rows mix only with those
     * near them in the stream, so shuffle the source's row groups as well. The buffer is part of every checkpoint,
     * which therefore needs a checkpoint directory.
     *
     * @param memory the rows that each subtask holds
     */
    public TensorStream shuffleBuffer(MemorySize memory, long seed) {
        if (memory.getBytes() <= 0) {
            throw new IllegalArgumentException("A shuffle buffer needs more than 0 bytes");
        }
        ShuffleOperator shuffle = new ShuffleOperator(stream.getType(), memory.getBytes(), seed);
        return new TensorStream(
                step("shuffle", stream.transform("Shuffle", stream.getType(), shuffle)), uid, shuffle, steps);
    }

    /**
     * As {@link #shuffleBuffer(MemorySize, long)}, after dealing the rows out at random among all subtasks. Each then
     * draws on all readers' row groups, at the cost of sending every row over the network.
     */
    public TensorStream shuffleBufferAcrossSubtasks(MemorySize memory, long seed) {
        Scatter scatter = new Scatter(stream.getType(), seed);
        DataStream<TensorBatch> mixed = step(
                "receive",
                step("scatter", stream.transform("Scatter", scatter.outputType(), scatter))
                        .rebalance()
                        .flatMap(new Receive(), stream.getType())
                        .name("Receive"));
        return new TensorStream(mixed, uid, null, steps).shuffleBuffer(memory, seed);
    }

    /** Cuts batches of exactly {@code size} rows, but for each subtask's last of an epoch, which may be short. */
    public TensorStream batch(int size) {
        return batch(size, ReadOptions.LAST_BATCH.defaultValue());
    }

    /**
     * Cuts batches of exactly {@code size} rows. Rows that {@link LastBatch#DROP} leaves out are counted in the metric
     * and the accumulator {@code numRowsDropped}.
     */
    public TensorStream batch(int size, LastBatch lastBatch) {
        return addBatching(size, lastBatch, null);
    }

    /** For live streams: once a row has waited this long, its batch leaves short or padded. */
    public TensorStream batch(int size, LastBatch lastBatch, Duration longestWait) {
        if (lastBatch == LastBatch.DROP) {
            throw new IllegalArgumentException(
                    "With a longest wait, DROP would lose rows whenever the stream is slow. Use KEEP or PAD.");
        } else if (longestWait.compareTo(Duration.ofMillis(1)) < 0 || longestWait.toDays() > 365) {
            throw new IllegalArgumentException(
                    "The longest wait is between a millisecond and a year, not " + longestWait);
        }
        return addBatching(size, lastBatch, longestWait);
    }

    /** The stream as one record a row. */
    public DataStream<TensorRecord> records() {
        TensorSchema schema = SerializerTypeInfo.schemaOf(stream.getType());
        FlatMapFunction<TensorBatch, TensorRecord> rows = (batch, output) -> batch.forEach(output::collect);
        return step(
                "records",
                stream.flatMap(rows, schema == null ? TensorTypes.records() : TensorTypes.records(schema))
                        .name("Records"));
    }

    public DataStream<TensorBatch> toDataStream() {
        return stream;
    }

    private TensorStream addBatching(int size, LastBatch lastBatch, @Nullable Duration longestWait) {
        if (size < 1) {
            throw new IllegalArgumentException("A batch has at least 1 row, not " + size);
        }
        if (lastShuffle != null) {
            lastShuffle.alignTo(size);
        }
        TensorSchema schema = SerializerTypeInfo.schemaOf(stream.getType());
        TypeInformation<TensorBatch> type =
                schema == null ? TensorTypes.batches() : TensorTypes.batches(Batcher.outputSchema(schema, lastBatch));
        BatchOperator operator =
                new BatchOperator(stream.getType(), size, requireNonNull(lastBatch, "lastBatch"), longestWait);
        return new TensorStream(step("batch", stream.transform("Batch", type, operator)), uid, null, steps);
    }

    /** Savepoints hold these uids. */
    private <T> SingleOutputStreamOperator<T> step(String kind, SingleOutputStreamOperator<T> operator) {
        Transformation<TensorBatch> input = stream.getTransformation();
        if (input.isParallelismConfigured()) {
            operator.setParallelism(input.getParallelism());
        }
        return uid == null ? operator : operator.uid(uid + "/" + kind + "-" + steps.merge(kind, 1, Integer::sum));
    }
}
