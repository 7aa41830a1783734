package io.millrace.source.internal;

import io.millrace.source.internal.reader.BatchSourceReader;
import io.millrace.splits.internal.enumerator.EnumeratorState;
import io.millrace.splits.internal.enumerator.RowSplitEnumerator;
import io.millrace.splits.internal.plan.PlannedFile;
import io.millrace.splits.internal.plan.Planner;
import io.millrace.splits.internal.plan.ReadSpec;
import io.millrace.splits.internal.plan.RowSplit;
import io.millrace.splits.internal.state.EnumeratorStateSerializer;
import io.millrace.splits.internal.state.RowSplitSerializer;
import io.millrace.tensors.TensorBatch;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.DynamicParallelismInference;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** The source behind {@code TensorSource}, for records of any type. */
public final class DatasetSource<T> implements Source<T, RowSplit, EnumeratorState>, DynamicParallelismInference {
    private static final long serialVersionUID = 1L;

    private final ReadSpec spec;
    private final Configuration options;
    private final BatchEmitter<T> emitter;

    public DatasetSource(ReadSpec spec, Configuration options, BatchEmitter<T> emitter) {
        this.spec = spec;
        this.options = new Configuration(options);
        this.emitter = emitter;
    }

    /** The source of plain batches. */
    public static DatasetSource<TensorBatch> ofBatches(ReadSpec spec, Configuration options) {
        return new DatasetSource<>(spec, options, (batch, split, output) -> output.collect(batch));
    }

    public ReadSpec spec() {
        return spec;
    }

    @Override
    public Boundedness getBoundedness() {
        return spec.epochs() == ReadSpec.ENDLESS ? Boundedness.CONTINUOUS_UNBOUNDED : Boundedness.BOUNDED;
    }

    @Override
    public SourceReader<T, RowSplit> createReader(SourceReaderContext context) {
        return BatchSourceReader.create(context, spec.schema(), ReadOptions.readerMemory(options), emitter);
    }

    @Override
    public SplitEnumerator<RowSplit, EnumeratorState> createEnumerator(SplitEnumeratorContext<RowSplit> context) {
        return new RowSplitEnumerator(context, EnumeratorState.initial(spec), this::plan);
    }

    @Override
    public SplitEnumerator<RowSplit, EnumeratorState> restoreEnumerator(
            SplitEnumeratorContext<RowSplit> context, EnumeratorState state) {
        state.checkResumableAs(spec);
        return new RowSplitEnumerator(context, state, this::plan);
    }

    @Override
    public SimpleVersionedSerializer<RowSplit> getSplitSerializer() {
        return new RowSplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<EnumeratorState> getEnumeratorCheckpointSerializer() {
        return new EnumeratorStateSerializer();
    }

    /** A reader for each row group of an epoch, as far as the scheduler allows. */
    @Override
    public int inferParallelism(Context context) {
        long groups = plan().stream()
                .flatMapToLong(file -> Arrays.stream(file.groupRows()))
                .filter(rows -> rows > 0)
                .count();
        return (int) Math.max(1, Math.min(groups, context.getParallelismInferenceUpperBound()));
    }

    private List<PlannedFile> plan() {
        return Planner.plan(spec, ReadOptions.readerMemory(options));
    }
}
