package io.millrace.feed.internal.stream;

import io.millrace.serializers.internal.wire.BatchCodec;
import io.millrace.serializers.internal.wire.SchemaCodec;
import io.millrace.tensors.TensorBatch;
import java.io.IOException;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** A batch in the sink's state, with its schema, so that each can be restored to any subtask. */
public final class HeldBatchSerializer implements SimpleVersionedSerializer<TensorBatch> {
    @Override
    public int getVersion() {
        return BatchCodec.VERSION;
    }

    @Override
    public byte[] serialize(TensorBatch batch) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(1024);
        SchemaCodec.write(out, batch.schema());
        BatchCodec.write(out, batch);
        return out.getCopyOfBuffer();
    }

    @Override
    public TensorBatch deserialize(int version, byte[] bytes) throws IOException {
        if (version != getVersion()) {
            throw new IOException("The Flight sink's state is in format " + version
                    + ", and this Millrace reads format " + getVersion() + ". Upgrade it.");
        }
        DataInputDeserializer in = new DataInputDeserializer(bytes);
        return BatchCodec.read(in, SchemaCodec.read(in));
    }
}
