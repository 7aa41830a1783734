package io.millrace.source.internal.converted;

import static java.util.Objects.requireNonNull;

import io.millrace.source.ConvertedSource.Conversion;
import io.millrace.source.ConvertedSource.Rows;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorBatchBuilder;
import io.millrace.tensors.TensorSchema;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;

/**
 * The output that a wrapped reader is given. It converts each record at once, since a reader may reuse the object, and
 * gathers the rows by split. Watermarks wait with them, so that none overtakes a row.
 */
final class Gatherer<T> implements ReaderOutput<T> {
    static final long MOST_BYTES = 2 << 20;

    private final TensorSchema schema;
    private final Conversion<? super T> conversion;
    private final @Nullable ColumnTime time;
    private final SplitPauses pauses;
    private final Lane main = new Lane(null);
    private final Map<String, Lane> splits = new HashMap<>();
    private final Set<Lane> pending = new LinkedHashSet<>();
    private @Nullable ReaderOutput<TensorBatch> output;
    private long records;
    private long bytes;
    private boolean flushed;

    Gatherer(TensorSchema schema, Conversion<? super T> conversion, @Nullable ColumnTime time, SplitPauses pauses) {
        this.schema = schema;
        this.conversion = conversion;
        this.time = time;
        this.pauses = pauses;
    }

    void begin(ReaderOutput<TensorBatch> target) {
        output = target;
        flushed = false;
    }

    long records() {
        return records;
    }

    /** False once something has been emitted, since only Flink knows whether there is room for more. */
    boolean wantsMore() {
        return !flushed;
    }

    void flush() {
        pending.forEach(Lane::emitRows);
        pending.forEach(Lane::emitWatermark);
        flushed |= !pending.isEmpty();
        pending.clear();
        bytes = 0;
    }

    @Override
    public SourceOutput<T> createOutputForSplit(String splitId) {
        requireNonNull(output).createOutputForSplit(splitId);
        if (time != null) {
            time.added(splitId);
        }
        pauses.added(splitId);
        return splits.computeIfAbsent(splitId, Lane::new);
    }

    @Override
    public void releaseOutputForSplit(String splitId) {
        flush();
        splits.remove(splitId);
        pauses.finished(splitId);
        if (time != null) {
            time.finished(splitId);
        }
        requireNonNull(output).releaseOutputForSplit(splitId);
    }

    @Override
    public void collect(T record) {
        main.collect(record);
    }

    @Override
    public void collect(T record, long timestamp) {
        main.collect(record, timestamp);
    }

    @Override
    public void emitWatermark(Watermark watermark) {
        main.emitWatermark(watermark);
    }

    @Override
    public void markIdle() {
        main.markIdle();
    }

    @Override
    public void markActive() {
        main.markActive();
    }

    /** Stands in for a split's output or, without an id, for the reader's own. */
    private final class Lane implements SourceOutput<T>, Rows {
        private final @Nullable String splitId;
        /** Not kept between batches, since a reader may have many splits. */
        private @Nullable TensorBatchBuilder rows;

        private long size;
        private long earliest = TimestampAssigner.NO_TIMESTAMP;
        private @Nullable Watermark watermark;

        Lane(@Nullable String splitId) {
            this.splitId = splitId;
        }

        @Override
        public void collect(T record) {
            collect(record, TimestampAssigner.NO_TIMESTAMP);
        }

        @Override
        public void collect(T record, long timestamp) {
            records++;
            if (rows == null) {
                rows = TensorBatch.builder(schema);
                pending.add(this);
            }
            int before = rows.rowCount();
            try {
                conversion.convert(record, this);
            } catch (Exception e) {
                throw failure(e);
            }
            if (rows.rowCount() > before) {
                earliest = before == 0 ? timestamp : Math.min(earliest, timestamp);
                bytes -= size;
                size = rows.sizeInBytes();
                bytes += size;
            }
            if (bytes >= MOST_BYTES) {
                flush();
            }
        }

        @Override
        public void addRow(@Nullable Object... values) {
            if (rows == null) {
                throw new IllegalStateException("Rows can be added only while their record is being converted");
            }
            rows.addRow(values);
        }

        private FlinkRuntimeException failure(Exception cause) {
            String where = splitId == null ? "" : " of the split '" + splitId + "'";
            return new FlinkRuntimeException("A record" + where + " could not be converted: " + cause, cause);
        }

        @Override
        public void emitWatermark(Watermark mark) {
            if (time == null && (watermark == null || mark.getTimestamp() > watermark.getTimestamp())) {
                watermark = mark;
                pending.add(this);
            }
        }

        @Override
        public void markIdle() {
            if (time == null) {
                flush();
                target().markIdle();
            }
        }

        @Override
        public void markActive() {
            if (time == null) {
                target().markActive();
            }
        }

        void emitRows() {
            if (rows == null) {
                return;
            }
            TensorBatch batch = rows.build();
            rows = null;
            size = 0;
            if (time != null) {
                time.emit(batch, splitId, requireNonNull(output));
            } else if (batch.rowCount() > 0) {
                target().collect(batch, earliest);
            }
        }

        void emitWatermark() {
            if (watermark != null) {
                target().emitWatermark(watermark);
                watermark = null;
            }
        }

        private SourceOutput<TensorBatch> target() {
            return splitId == null
                    ? requireNonNull(output)
                    : requireNonNull(output).createOutputForSplit(splitId);
        }
    }
}
