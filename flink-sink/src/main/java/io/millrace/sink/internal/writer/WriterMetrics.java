package io.millrace.sink.internal.writer;

import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.groups.SinkWriterMetricGroup;

/** A writer's metrics. Flink's own {@code numRecordsSend} and {@code numBytesSend} count rows and stored bytes. */
public final class WriterMetrics {
    public static final String ROWS = "numRowsOut";
    public static final String FILES = "numFilesOut";
    public static final String OPEN_FILES = "openFiles";
    public static final String BUFFERED_BYTES = "bufferedBytes";

    private final Counter rows;
    private final Counter records;
    private final Counter bytes;
    private final Counter errors;
    private final Counter files;
    private volatile int openFiles;
    private volatile long heldBytes;

    public WriterMetrics(SinkWriterMetricGroup group) {
        rows = group.counter(ROWS);
        files = group.counter(FILES);
        records = group.getNumRecordsSendCounter();
        bytes = group.getNumBytesSendCounter();
        errors = group.getNumRecordsSendErrorsCounter();
        group.gauge(OPEN_FILES, () -> openFiles);
        group.gauge(BUFFERED_BYTES, () -> heldBytes);
    }

    void wroteRows(int count) {
        rows.inc(count);
        records.inc(count);
    }

    void wroteBytes(long count) {
        bytes.inc(count);
    }

    void finishedFile() {
        files.inc();
    }

    void refusedRows(int count) {
        errors.inc(count);
    }

    void holds(int files, long bytes) {
        openFiles = files;
        heldBytes = bytes;
    }
}
