package io.millrace.source.internal;

import io.millrace.source.internal.hybrid.HybridPart;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.DynamicParallelismInference;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** What Flink is given of either kind of source: it hides the splits and the state, and defers a refused restore. */
public class OpaqueSource<T> implements Source<T, SourceSplit, Object>, DynamicParallelismInference {
    private static final long serialVersionUID = 1L;

    private final Source<T, ?, ?> source;

    public OpaqueSource(Source<T, ?, ?> source) {
        this.source = source;
    }

    @Override
    public Boundedness getBoundedness() {
        return source.getBoundedness();
    }

    @Override
    public int inferParallelism(Context context) {
        return ((DynamicParallelismInference) source).inferParallelism(context);
    }

    @Override
    public SourceReader<T, SourceSplit> createReader(SourceReaderContext context) throws Exception {
        return opaque().createReader(context);
    }

    @Override
    public SplitEnumerator<SourceSplit, Object> createEnumerator(SplitEnumeratorContext<SourceSplit> context)
            throws Exception {
        return HybridPart.guard(context, opaque()::createEnumerator);
    }

    @Override
    public SplitEnumerator<SourceSplit, Object> restoreEnumerator(
            SplitEnumeratorContext<SourceSplit> context, Object state) throws Exception {
        return HybridPart.guard(context, guarded -> RefusedRestore.restore(opaque(), guarded, state));
    }

    @Override
    public SimpleVersionedSerializer<SourceSplit> getSplitSerializer() {
        return opaque().getSplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<Object> getEnumeratorCheckpointSerializer() {
        return RefusedRestore.deferring(opaque().getEnumeratorCheckpointSerializer());
    }

    /** Flink hands a source only the splits and state that the source itself made. */
    @SuppressWarnings("unchecked")
    private Source<T, SourceSplit, Object> opaque() {
        return (Source<T, SourceSplit, Object>) source;
    }
}
