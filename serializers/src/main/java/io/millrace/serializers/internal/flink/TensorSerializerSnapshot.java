package io.millrace.serializers.internal.flink;

import io.millrace.serializers.internal.wire.BatchCodec;
import io.millrace.serializers.internal.wire.SchemaCodec;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorRecord;
import io.millrace.tensors.TensorSchema;
import java.io.IOException;
import java.util.Objects;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** What a savepoint says of a {@link TensorSerializer}. Savepoints name the two subclasses, so neither may move. */
public abstract sealed class TensorSerializerSnapshot<T> implements TypeSerializerSnapshot<T> {
    @Nullable
    TensorSchema schema;

    private TensorSerializerSnapshot(@Nullable TensorSchema schema) {
        this.schema = schema;
    }

    @Override
    public int getCurrentVersion() {
        return BatchCodec.VERSION;
    }

    @Override
    public void writeSnapshot(DataOutputView out) throws IOException {
        out.writeBoolean(schema != null);
        if (schema != null) {
            SchemaCodec.write(out, schema);
        }
    }

    @Override
    public void readSnapshot(int version, DataInputView in, ClassLoader classLoader) throws IOException {
        if (version != BatchCodec.VERSION) {
            throw new IOException("Tensors are stored in format " + version + ", and this Millrace reads format "
                    + BatchCodec.VERSION + ". Upgrade it.");
        }
        schema = in.readBoolean() ? SchemaCodec.read(in) : null;
    }

    @Override
    public TypeSerializerSchemaCompatibility<T> resolveSchemaCompatibility(TypeSerializerSnapshot<T> old) {
        if (old.getClass() != getClass()) {
            return TypeSerializerSchemaCompatibility.incompatible();
        }
        TensorSchema stored = ((TensorSerializerSnapshot<T>) old).schema;
        if (Objects.equals(stored, schema)) {
            return TypeSerializerSchemaCompatibility.compatibleAsIs();
        }
        // A schema can move into the records or out of them. A record that then does not fit is refused by name.
        return stored == null || schema == null
                ? TypeSerializerSchemaCompatibility.compatibleAfterMigration()
                : TypeSerializerSchemaCompatibility.incompatible();
    }

    /** For batches. */
    public static final class ForBatch extends TensorSerializerSnapshot<TensorBatch> {
        public ForBatch() {
            this(null);
        }

        ForBatch(@Nullable TensorSchema schema) {
            super(schema);
        }

        @Override
        public TypeSerializer<TensorBatch> restoreSerializer() {
            return new TensorSerializer.ForBatch(schema);
        }
    }

    /** For records. */
    public static final class ForRecord extends TensorSerializerSnapshot<TensorRecord> {
        public ForRecord() {
            this(null);
        }

        ForRecord(@Nullable TensorSchema schema) {
            super(schema);
        }

        @Override
        public TypeSerializer<TensorRecord> restoreSerializer() {
            return new TensorSerializer.ForRecord(schema);
        }
    }
}
