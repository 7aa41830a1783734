package io.millrace.tensors.internal.flink;

import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorRecord;
import java.lang.reflect.Type;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInfoFactory;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/**
 * Leads Flink's type extraction from a batch or record to its serializer, so that a user's {@code map} never falls
 * back to Kryo. An annotation is the only hook that is not a JVM-wide registration. The serializers live in a module
 * that depends on this one, hence the look-up by name. Without Flink, nothing here is loaded.
 */
public abstract class TypeInformationLookup<T> extends TypeInfoFactory<T> {
    private final String method;

    private TypeInformationLookup(String method) {
        this.method = method;
    }

    @Override
    @SuppressWarnings("unchecked")
    public TypeInformation<T> createTypeInfo(Type type, Map<String, TypeInformation<?>> parameters) {
        try {
            return (TypeInformation<T>) Class.forName("io.millrace.serializers.TensorTypes")
                    .getMethod(method)
                    .invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Flink needs millrace-serializers on the class path to carry tensors", e);
        }
    }

    /** Finds the type of batches that describe themselves. */
    public static final class ForBatch extends TypeInformationLookup<TensorBatch> {
        public ForBatch() {
            super("batches");
        }
    }

    /** Finds the type of records that describe themselves. */
    public static final class ForRecord extends TypeInformationLookup<TensorRecord> {
        public ForRecord() {
            super("records");
        }
    }
}
