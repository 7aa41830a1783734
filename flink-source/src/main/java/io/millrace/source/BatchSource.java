package io.millrace.source;

import io.millrace.source.internal.OpaqueSource;
import io.millrace.tensors.TensorBatch;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.DynamicParallelismInference;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Hands Flink's calls on to a source of batches, so that the public sources name no internal type. */
abstract class BatchSource
        implements Source<TensorBatch, SourceSplit, Object>,
                DynamicParallelismInference,
                ResultTypeQueryable<TensorBatch> {
    private static final long serialVersionUID = 1L;

    abstract Source<TensorBatch, ?, ?> source();

    private OpaqueSource<TensorBatch> opaque() {
        return new OpaqueSource<>(source());
    }

    @Override
    public Boundedness getBoundedness() {
        return opaque().getBoundedness();
    }

    @Override
    public int inferParallelism(Context context) {
        return opaque().inferParallelism(context);
    }

    @Override
    public SourceReader<TensorBatch, SourceSplit> createReader(SourceReaderContext context) throws Exception {
        return opaque().createReader(context);
    }

    @Override
    public SplitEnumerator<SourceSplit, Object> createEnumerator(SplitEnumeratorContext<SourceSplit> context)
            throws Exception {
        return opaque().createEnumerator(context);
    }

    @Override
    public SplitEnumerator<SourceSplit, Object> restoreEnumerator(
            SplitEnumeratorContext<SourceSplit> context, Object state) throws Exception {
        return opaque().restoreEnumerator(context, state);
    }

    @Override
    public SimpleVersionedSerializer<SourceSplit> getSplitSerializer() {
        return opaque().getSplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<Object> getEnumeratorCheckpointSerializer() {
        return opaque().getEnumeratorCheckpointSerializer();
    }
}
