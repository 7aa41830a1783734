package io.millrace.source.internal.live;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.splits.internal.plan.RowRange;
import io.millrace.splits.internal.plan.RowSplit;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.internal.time.RowTimes;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.fs.Path;

/** Emits each batch with the time of its earliest row, so that no watermark that is behind its rows makes it late. */
record StampingEmitter(String column, long delayMillis)
        implements TimedEmitter<TensorBatch>, TimedEmitter.Factory<TensorBatch> {
    @Override
    public TimedEmitter<TensorBatch> create(SourceReaderContext context) {
        return this;
    }

    @Override
    public long emit(TensorBatch batch, RowSplit split, SourceOutput<TensorBatch> output) {
        if (batch.rowCount() == 0) {
            return Long.MIN_VALUE;
        }
        RowTimes times = timesOf(batch, split);
        output.collect(batch, times.earliest());
        return RowTimes.watermarkBefore(times.latest(), delayMillis);
    }

    private RowTimes timesOf(TensorBatch batch, RowSplit split) {
        try {
            return RowTimes.of(batch, column);
        } catch (IllegalArgumentException e) {
            RowRange range = split.ranges().get(0);
            throw new DatasetException(
                    InputFile.nameOf(new Path(range.file().path())) + ", row group " + range.rowGroup() + ": "
                            + e.getMessage(),
                    e);
        }
    }
}
