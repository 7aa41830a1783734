package io.millrace.serializers;

import static java.util.Objects.requireNonNull;

import io.millrace.serializers.internal.flink.SerializerTypeInfo;
import io.millrace.serializers.internal.flink.TensorSerializer;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorRecord;
import io.millrace.tensors.TensorSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/**
 * Flink's type information for tensors. Flink finds the forms without a schema by itself. Give a schema, with
 * {@code returns(...)}, where a function's output crosses the network: it is then not sent with every record.
 */
public final class TensorTypes {
    private TensorTypes() {}

    /** Batches that each describe themselves. */
    public static TypeInformation<TensorBatch> batches() {
        return new SerializerTypeInfo<>(TensorBatch.class, new TensorSerializer.ForBatch(null));
    }

    /** Batches that all have this schema. */
    public static TypeInformation<TensorBatch> batches(TensorSchema schema) {
        return new SerializerTypeInfo<>(TensorBatch.class, new TensorSerializer.ForBatch(requireNonNull(schema)));
    }

    /** Records that each describe themselves. */
    public static TypeInformation<TensorRecord> records() {
        return new SerializerTypeInfo<>(TensorRecord.class, new TensorSerializer.ForRecord(null));
    }

    /** Records that all have this schema. */
    public static TypeInformation<TensorRecord> records(TensorSchema schema) {
        return new SerializerTypeInfo<>(TensorRecord.class, new TensorSerializer.ForRecord(requireNonNull(schema)));
    }
}
