package io.millrace.cli.internal.job;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;

/** Hands a job's records to an object in this JVM, where the embedded cluster runs too. Close it after the job. */
public final class LocalSink<T> implements Sink<T>, AutoCloseable {
    /** Gets the records of all subtasks, on their threads. */
    @FunctionalInterface
    public interface Receiver<T> {
        /** May block, which pushes back on the job. */
        void accept(T record) throws IOException, InterruptedException;

        /** A subtask is about to read. */
        default void subtaskStarted() {}

        /** A subtask has delivered its last record. */
        default void subtaskFinished() {}
    }

    private static final long serialVersionUID = 1L;
    /** Flink copies a sink by serializing it, so the copies find their receiver here. */
    private static final Map<UUID, Receiver<?>> RECEIVERS = new ConcurrentHashMap<>();

    private final UUID id = UUID.randomUUID();

    public LocalSink(Receiver<T> receiver) {
        RECEIVERS.put(id, receiver);
    }

    @Override
    public SinkWriter<T> createWriter(WriterInitContext context) {
        @SuppressWarnings("unchecked")
        Receiver<T> receiver = (Receiver<T>) requireNonNull(RECEIVERS.get(id), "the command has ended");
        receiver.subtaskStarted();
        return new SinkWriter<>() {
            @Override
            public void write(T record, Context unused) throws IOException, InterruptedException {
                receiver.accept(record);
            }

            @Override
            public void flush(boolean endOfInput) {
                if (endOfInput) {
                    receiver.subtaskFinished();
                }
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void close() {
        RECEIVERS.remove(id);
    }
}
