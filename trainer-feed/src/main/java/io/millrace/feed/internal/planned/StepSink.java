package io.millrace.feed.internal.planned;

import io.millrace.feed.internal.request.TransformChain;
import io.millrace.sink.internal.FlinkSink;
import io.millrace.tensors.TensorBatch;
import java.io.IOException;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.api.java.tuple.Tuple3;

/** Serves planned batches, each of which comes with its split's number and with whether it ends the split. */
record StepSink(TransformChain transforms, Network network, String key)
        implements FlinkSink<Tuple3<Long, Boolean, TensorBatch>> {
    @Override
    public SinkWriter<Tuple3<Long, Boolean, TensorBatch>> createWriter(WriterInitContext context) throws IOException {
        StepWriter writer = new StepWriter(transforms, network);
        try {
            writer.register(
                    key,
                    context.getTaskInfo().getIndexOfThisSubtask(),
                    context.getTaskInfo().getNumberOfParallelSubtasks());
            return writer;
        } catch (IOException | RuntimeException e) {
            writer.close();
            throw e;
        }
    }
}
