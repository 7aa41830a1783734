package io.millrace.feed;

import io.millrace.feed.internal.stream.HeldBatchSerializer;
import io.millrace.feed.internal.stream.StreamSettings;
import io.millrace.feed.internal.stream.StreamWriter;
import io.millrace.sink.internal.FlinkSink;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * A Flink sink that serves any stream of {@link TensorBatch}es to trainers over Arrow Flight. Each batch goes to one of
 * them, and with checkpoints at least once. Slow trainers push back on the job.
 *
 * <pre>{@code
 * features.sinkTo(FlightSink.builder(schema).port(8815).build()).setParallelism(1).uid("trainers");
 * }</pre>
 *
 * <p>In Python, {@code millrace.Loader.connect("127.0.0.1:8815")} reads it.
 */
public final class FlightSink implements FlinkSink<TensorBatch>, SupportsWriterState<TensorBatch, Object> {
    private static final long serialVersionUID = 1L;

    private final StreamSettings settings;

    FlightSink(StreamSettings settings) {
        this.settings = settings;
    }

    /** Starts a sink of batches with these columns. */
    public static FlightSinkBuilder builder(TensorSchema schema) {
        return new FlightSinkBuilder(schema);
    }

    @Override
    public SinkWriter<TensorBatch> createWriter(WriterInitContext context) throws IOException {
        return restoreWriter(context, List.of());
    }

    @Override
    public StatefulSinkWriter<TensorBatch, Object> restoreWriter(WriterInitContext context, Collection<Object> held)
            throws IOException {
        return opaque(new StreamWriter(settings, context.getTaskInfo().getIndexOfThisSubtask(), opaque(held)));
    }

    @Override
    public SimpleVersionedSerializer<Object> getWriterStateSerializer() {
        return opaque(new HeldBatchSerializer());
    }

    /** Flink hands a sink only the state that the sink itself made, so its form can change. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private static <T> T opaque(Object typed) {
        return (T) typed;
    }
}
