package io.millrace.operators.internal;

import io.millrace.operators.internal.shuffle.Scatter;
import io.millrace.serializers.TensorTypes;
import io.millrace.serializers.fixtures.Ids;
import io.millrace.tensors.TensorBatch;
import java.util.List;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.util.AbstractStreamOperatorTestHarness;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;

/** Opens operators in Flink's test harness, with generic types disabled. */
public final class Harnesses {
    public static final TypeInformation<TensorBatch> TYPE = TensorTypes.batches(Ids.SCHEMA);

    private static final int MAX_PARALLELISM = 128;

    private Harnesses() {}

    /** Starts afresh if the state is null. */
    public static <T> OneInputStreamOperatorTestHarness<TensorBatch, T> open(
            OneInputStreamOperator<TensorBatch, T> operator, int parallelism, int subtask, OperatorSubtaskState state)
            throws Exception {
        var harness = new OneInputStreamOperatorTestHarness<>(operator, MAX_PARALLELISM, parallelism, subtask);
        ((SerializerConfigImpl) harness.getExecutionConfig().getSerializerConfig()).setGenericTypes(false);
        harness.setup(outputSerializer(operator, harness.getExecutionConfig().getSerializerConfig()));
        if (state != null) {
            harness.initializeState(state);
        }
        harness.open();
        return harness;
    }

    /** One subtask's share of the others' states. */
    public static OperatorSubtaskState share(List<OperatorSubtaskState> states, int parallelism, int subtask)
            throws Exception {
        return AbstractStreamOperatorTestHarness.repartitionOperatorState(
                AbstractStreamOperatorTestHarness.repackageState(states.toArray(OperatorSubtaskState[]::new)),
                MAX_PARALLELISM,
                states.size(),
                parallelism,
                subtask);
    }

    @SuppressWarnings("unchecked")
    private static <T> TypeSerializer<T> outputSerializer(
            OneInputStreamOperator<TensorBatch, T> operator, SerializerConfig config) {
        TypeInformation<?> type = operator instanceof Scatter scatter ? scatter.outputType() : TYPE;
        return (TypeSerializer<T>) type.createSerializer(config);
    }
}
