package io.millrace.splits.internal.state;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** What the serializers of splits and state share: a version, and a clear refusal of a newer one. */
abstract class VersionedSerializer<T> implements SimpleVersionedSerializer<T> {
    abstract void write(DataOutput out, T value) throws IOException;

    abstract T read(DataInput in) throws IOException;

    @Override
    public byte[] serialize(T value) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(128);
        write(out, value);
        return out.getCopyOfBuffer();
    }

    @Override
    public T deserialize(int version, byte[] bytes) throws IOException {
        if (version != getVersion()) {
            throw new IOException("The source's state is stored in format " + version
                    + ", and this Millrace reads format " + getVersion() + ". Upgrade it.");
        }
        return read(new DataInputDeserializer(bytes));
    }
}
