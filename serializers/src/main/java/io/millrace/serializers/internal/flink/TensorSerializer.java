package io.millrace.serializers.internal.flink;

import io.millrace.serializers.internal.wire.BatchCodec;
import io.millrace.serializers.internal.wire.SchemaCodec;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorBatchBuilder;
import io.millrace.tensors.TensorRecord;
import io.millrace.tensors.TensorSchema;
import java.io.IOException;
import java.util.Objects;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * Flink's serializer for batches and records. With a schema it writes rows alone; without one, each record carries
 * its own. It keeps nothing between records, so one instance serves any number of threads.
 */
public abstract sealed class TensorSerializer<T> extends TypeSerializer<T> {
    private static final long serialVersionUID = 1L;

    private final @Nullable TensorSchema schema;

    private TensorSerializer(@Nullable TensorSchema schema) {
        this.schema = schema;
    }

    abstract TensorBatch toBatch(T value);

    abstract T fromBatch(TensorBatch batch);

    @Nullable
    TensorSchema schema() {
        return schema;
    }

    @Override
    public void serialize(T value, DataOutputView target) throws IOException {
        TensorBatch batch = toBatch(value);
        if (schema == null) {
            SchemaCodec.write(target, batch.schema());
        } else if (!schema.equals(batch.schema())) {
            throw new IOException(
                    "A stream declared as " + schema + " was given " + batch.schema()
                            + ". Declare the new schema with returns(TensorTypes.batches(schema)), or leave it open with TensorTypes.batches().");
        }
        BatchCodec.write(target, batch);
    }

    @Override
    public T deserialize(DataInputView source) throws IOException {
        return fromBatch(BatchCodec.read(source, schema == null ? SchemaCodec.read(source) : schema));
    }

    @Override
    public T deserialize(T reuse, DataInputView source) throws IOException {
        return deserialize(source);
    }

    @Override
    public void copy(DataInputView source, DataOutputView target) throws IOException {
        serialize(deserialize(source), target);
    }

    @Override
    public T copy(T from) {
        return from;
    }

    @Override
    public T copy(T from, T reuse) {
        return from;
    }

    @Override
    public boolean isImmutableType() {
        return true;
    }

    @Override
    public TypeSerializer<T> duplicate() {
        return this;
    }

    @Override
    public int getLength() {
        return -1;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TensorSerializer<?> serializer
                && (this instanceof ForBatch) == (other instanceof ForBatch)
                && Objects.equals(schema, serializer.schema);
    }

    @Override
    public int hashCode() {
        return Objects.hashCode(schema);
    }

    TensorBatchBuilder builder() {
        return TensorBatch.builder(schema == null ? TensorSchema.of() : schema);
    }

    /** Serializes whole batches. */
    public static final class ForBatch extends TensorSerializer<TensorBatch> {
        private static final long serialVersionUID = 1L;

        public ForBatch(@Nullable TensorSchema schema) {
            super(schema);
        }

        @Override
        TensorBatch toBatch(TensorBatch batch) {
            return batch;
        }

        @Override
        TensorBatch fromBatch(TensorBatch batch) {
            return batch;
        }

        @Override
        public TensorBatch createInstance() {
            return builder().build();
        }

        @Override
        public TypeSerializerSnapshot<TensorBatch> snapshotConfiguration() {
            return new TensorSerializerSnapshot.ForBatch(schema());
        }
    }

    /** Serializes a record as a batch of its one row. */
    public static final class ForRecord extends TensorSerializer<TensorRecord> {
        private static final long serialVersionUID = 1L;

        public ForRecord(@Nullable TensorSchema schema) {
            super(schema);
        }

        @Override
        TensorBatch toBatch(TensorRecord record) {
            return record.toBatch();
        }

        @Override
        TensorRecord fromBatch(TensorBatch batch) {
            return batch.record(0);
        }

        @Override
        public TensorRecord createInstance() {
            TensorSchema known = schema();
            return builder()
                    .addRow(new Object[known == null ? 0 : known.size()])
                    .build()
                    .record(0);
        }

        @Override
        public TypeSerializerSnapshot<TensorRecord> snapshotConfiguration() {
            return new TensorSerializerSnapshot.ForRecord(schema());
        }
    }
}
