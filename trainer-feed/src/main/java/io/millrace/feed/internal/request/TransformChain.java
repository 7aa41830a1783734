package io.millrace.feed.internal.request;

import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.transform.Blocks;
import io.millrace.tensors.internal.transform.Pack;
import io.millrace.tensors.internal.transform.Pad;
import io.millrace.tensors.internal.transform.Transform;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The built-in transforms of a trainer, in their order. Each batch is transformed by itself, also where it is packed, so a
 * position stays all the state there is. One thread may use an instance.
 */
public final class TransformChain implements Serializable {
    private static final long serialVersionUID = 1L;

    private interface Step extends UnaryOperator<TensorBatch>, Serializable {}

    private final List<Step> steps = new ArrayList<>();
    private final Set<String> padded = new HashSet<>();
    private TensorSchema schema;

    /** Refuses a transform that does not suit the columns. */
    public TransformChain(TensorSchema input, List<Request> transforms) {
        schema = input;
        for (Request given : transforms) {
            if (given.text("kind").equals("pack")) {
                Pack pack = RequestTransforms.pack(given);
                schema = pack.bind(schema).outputSchema();
                padded.clear();
                steps.add(batch -> packed(pack, batch));
            } else {
                add(RequestTransforms.transform(given));
            }
        }
    }

    private void add(Transform transform) {
        List<String> before = schema.names();
        schema = transform.outputSchema(schema);
        if (transform instanceof Pad) {
            for (String added : schema.names().subList(before.size(), schema.size())) {
                padded.add(added.substring(0, added.length() - Pad.LENGTH_SUFFIX.length()));
            }
        }
        padded.retainAll(schema.names());
        steps.add(transform::apply);
    }

    private static TensorBatch packed(Pack pack, TensorBatch batch) {
        Blocks blocks = pack.bind(batch.schema());
        return blocks.cut(List.of(blocks.sequences(batch)), true)
                .blocks()
                .withStep(batch.step(), batch.rank(), batch.worldSize());
    }

    public TensorSchema outputSchema() {
        return schema;
    }

    /** The columns that are dense within each batch, whatever their type says. */
    public Set<String> padded() {
        return Set.copyOf(padded);
    }

    public TensorBatch apply(TensorBatch batch) {
        TensorBatch result = batch;
        for (Step step : steps) {
            result = step.apply(result);
        }
        return result;
    }
}
