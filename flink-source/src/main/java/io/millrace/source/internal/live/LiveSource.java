package io.millrace.source.internal.live;

import io.millrace.serializers.internal.binding.ColumnSpec;
import io.millrace.source.internal.BatchEmitter;
import io.millrace.source.internal.DatasetSource;
import io.millrace.source.internal.ReadOptions;
import io.millrace.splits.internal.discovery.Notices;
import io.millrace.splits.internal.live.Discoveries;
import io.millrace.splits.internal.live.Discovery;
import io.millrace.splits.internal.live.LiveEnumerator;
import io.millrace.splits.internal.live.LiveSplit;
import io.millrace.splits.internal.live.LiveState;
import io.millrace.splits.internal.live.LiveTiming;
import io.millrace.splits.internal.live.WatchReport;
import io.millrace.splits.internal.plan.DatasetRead;
import io.millrace.splits.internal.plan.ReadSpec;
import io.millrace.splits.internal.state.LiveSplitSerializer;
import io.millrace.splits.internal.state.LiveStateSerializer;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.time.RowTimes;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.DynamicParallelismInference;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The source of row groups that are found as the job runs, or are handed out in order of event time, or both. */
public final class LiveSource<T> implements Source<T, LiveSplit, LiveState>, DynamicParallelismInference {
    private static final long serialVersionUID = 1L;

    private final DatasetRead read;
    private final Configuration options;
    private final boolean timed;
    private final @Nullable ColumnSpec timeColumn;
    private final TimedEmitter.Factory<T> emitters;

    /** Fixed as the job is built, so that a failure before the first checkpoint does not move it. */
    private final @Nullable Long since;

    private LiveSource(
            DatasetRead read,
            Configuration options,
            boolean timed,
            @Nullable ColumnSpec timeColumn,
            TimedEmitter.Factory<T> emitters) {
        this.read = read;
        this.options = new Configuration(options);
        this.timed = timed;
        this.timeColumn = timeColumn;
        this.emitters = emitters;
        since = options.get(LiveOptions.WATCH_FROM) == LiveOptions.WatchFrom.NOW ? System.currentTimeMillis() : null;
    }

    /** One that makes no watermarks. */
    public static <T> Source<T, ?, ?> untimed(DatasetRead read, Configuration options, BatchEmitter<T> emitter) {
        return new LiveSource<T>(read, options, false, null, context -> (batch, split, output) -> {
            emitter.emit(batch, split, output);
            return Long.MIN_VALUE;
        });
    }

    /**
     * One that makes watermarks.
     *
     * @param timeColumn no record's timestamp is before its value. Without it, the watermark waits for all the files
     *     that were found together
     */
    public static <T> Source<T, ?, ?> timed(
            DatasetRead read,
            Configuration options,
            @Nullable ColumnSpec timeColumn,
            TimedEmitter.Factory<T> emitters) {
        return new LiveSource<>(read, options, true, timeColumn, emitters);
    }

    /** The source of plain batches, with event time if the options name its column. */
    public static Source<TensorBatch, ?, ?> ofBatches(DatasetRead read, Configuration options) {
        String column = options.getOptional(LiveOptions.EVENT_TIME).orElse(null);
        if (column == null) {
            return untimed(read, options, BatchEmitter.ofBatches());
        }
        TensorSchema schema = read.spec().schema();
        RowTimes.check(schema, column);
        StampingEmitter times = new StampingEmitter(
                column, options.get(LiveOptions.EVENT_TIME_DELAY).toMillis());
        return timed(read, options, read.rows().columns().get(schema.indexOf(column)), times);
    }

    @Override
    public Boundedness getBoundedness() {
        return LiveOptions.watches(options) ? Boundedness.CONTINUOUS_UNBOUNDED : Boundedness.BOUNDED;
    }

    @Override
    public SourceReader<T, LiveSplit> createReader(SourceReaderContext context) {
        return new LiveReader<>(context, read, options, emitters.create(context));
    }

    @Override
    public SplitEnumerator<LiveSplit, LiveState> createEnumerator(SplitEnumeratorContext<LiveSplit> context) {
        return restoreEnumerator(context, LiveState.initial(spec()));
    }

    @Override
    public SplitEnumerator<LiveSplit, LiveState> restoreEnumerator(
            SplitEnumeratorContext<LiveSplit> context, LiveState state) {
        spec().checkResumableFrom(state.spec());
        LiveTiming timing = new LiveTiming(
                options.getOptional(LiveOptions.WATCH_INTERVAL).orElse(null),
                timed,
                options.getOptional(LiveOptions.IDLE_TIMEOUT).orElse(null),
                System::nanoTime);
        return new LiveEnumerator(context, state, discovery(context.metricGroup()), timing);
    }

    private Discovery discovery(MetricGroup metrics) {
        long memoryLimit = ReadOptions.readerMemory(options);
        if (LiveOptions.watches(options)) {
            WatchReport report = new WatchReport(LoggerFactory.getLogger(WatchReport.class)::warn, System::nanoTime);
            report.register(metrics);
            return Discoveries.watching(read, timeColumn, since, memoryLimit, report);
        }
        Notices notices = Notices.toLog();
        metrics.gauge("numDamagedFilesSkipped", notices::skippedFiles);
        return Discoveries.once(read, timeColumn, memoryLimit, notices);
    }

    /** Savepoints hold these names and texts, so their spelling never changes. */
    private ReadSpec spec() {
        ReadSpec spec = read.spec();
        Map<String, String> settings = new HashMap<>(spec.settings());
        settings.put("watching", LiveOptions.watches(options) ? "on" : "off");
        if (timed) {
            settings.put("the event time", timeColumn == null ? "computed" : "'" + timeColumn.name() + "'");
        }
        return new ReadSpec(spec.locations(), spec.schema(), settings, spec.epochs(), spec.seed());
    }

    @Override
    public SimpleVersionedSerializer<LiveSplit> getSplitSerializer() {
        return new LiveSplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<LiveState> getEnumeratorCheckpointSerializer() {
        return new LiveStateSerializer();
    }

    @Override
    public int inferParallelism(Context context) {
        return LiveOptions.watches(options)
                ? context.getParallelismInferenceUpperBound()
                : DatasetSource.ofBatches(read, options).inferParallelism(context);
    }
}
