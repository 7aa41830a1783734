package io.millrace.source;

import static java.util.Objects.requireNonNull;

import io.millrace.serializers.TensorTypes;
import io.millrace.source.internal.converted.ConvertingSource;
import io.millrace.source.internal.converted.TimeColumn;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorBatchBuilder;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.time.RowTimes;
import java.io.Serializable;
import java.time.Duration;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Source;
import org.jspecify.annotations.Nullable;

/**
 * Any Flink source, with its records turned into tensors. It can stand alone, or follow a {@link TensorSource} in a
 * {@code HybridSource}:
 *
 * <pre>{@code
 * ConvertedSource live = ConvertedSource.of(
 *         kafka, history.schema(), (click, rows) -> rows.addRow(click.time(), click.features(), click.label()));
 *
 * DataStream<TensorBatch> clicks = env.fromSource(
 *         HybridSource.builder(history).addSource(live).build(),
 *         WatermarkStrategy.noWatermarks(),
 *         "Clicks",
 *         history.getProducedType());
 * }</pre>
 *
 * <p>A batch holds the records of one split that were at hand together, up to a few megabytes, and has the earliest of
 * their timestamps. No record waits for another or is kept across a checkpoint, so the splits, the state and the
 * guarantees are those of the source that is wrapped.
 */
public final class ConvertedSource extends BatchSource {
    private static final long serialVersionUID = 1L;

    /** Turns a record into any number of rows, on the task's thread. An exception fails the job. */
    @FunctionalInterface
    public interface Conversion<T> extends Serializable {
        void convert(T record, Rows rows) throws Exception;
    }

    /** Takes the rows of a record, while it is being converted. */
    public interface Rows {
        /**
         * Copies a row: a value or null for each column in the schema's order, as {@link TensorBatchBuilder} takes them.
         *
         * @throws IllegalArgumentException naming the column, if a value does not fit it; the row is then left out whole
         */
        void addRow(@Nullable Object... values);
    }

    private final ConvertingSource<?, ?, ?> source;

    private final @Nullable TimeColumn time;

    private ConvertedSource(ConvertingSource<?, ?, ?> source, @Nullable TimeColumn time) {
        this.time = time;
        this.source = source;
    }

    public static <T> ConvertedSource of(
            Source<T, ?, ?> source, TensorSchema schema, Conversion<? super T> conversion) {
        return new ConvertedSource(
                new ConvertingSource<>(
                        requireNonNull(source, "source"),
                        requireNonNull(schema, "schema"),
                        requireNonNull(conversion, "conversion"),
                        null),
                null);
    }

    /**
     * A source that takes event time from a column, in place of the wrapped source's own. Add it with {@code
     * WatermarkStrategy.noWatermarks()}. Each split has its own watermark, and holds event time back for as long as it is
     * quiet. A reader that has had no split for five seconds is idle.
     *
     * @param column a timestamp, a date or int64 milliseconds, without nulls
     * @param delay how far a row may be behind the latest of its split
     */
    public ConvertedSource eventTime(String column, Duration delay) {
        RowTimes.check(schema(), column);
        return timed(new TimeColumn(column, delay, time == null ? null : time.idleTimeout()));
    }

    /**
     * After {@link #eventTime}: a split that is quiet for the timeout, or a reader that has none, is idle until its next
     * row. Time under back-pressure or paused by alignment does not count.
     */
    public ConvertedSource idleTimeout(Duration timeout) {
        if (time == null) {
            throw new IllegalStateException("Call eventTime before idleTimeout.");
        }
        return timed(new TimeColumn(time.name(), time.delay(), requireNonNull(timeout, "timeout")));
    }

    private ConvertedSource timed(TimeColumn column) {
        return new ConvertedSource(source.with(column), column);
    }

    /** The columns of every batch. */
    public TensorSchema schema() {
        return source.schema();
    }

    @Override
    public TypeInformation<TensorBatch> getProducedType() {
        return TensorTypes.batches(schema());
    }

    @Override
    Source<TensorBatch, ?, ?> source() {
        return source;
    }
}
