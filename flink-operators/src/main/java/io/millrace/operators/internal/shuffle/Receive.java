package io.millrace.operators.internal.shuffle;

import io.millrace.tensors.TensorBatch;
import java.util.Arrays;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.java.tuple.Tuple4;
import org.apache.flink.util.Collector;

/** Unwraps {@link Scatter}'s parts. An epoch stays open until every sender has gone past it. */
public final class Receive implements FlatMapFunction<Tuple4<Integer, Integer, Integer, TensorBatch>, TensorBatch> {
    private static final long serialVersionUID = 1L;

    /** By sender. It needs no checkpoint: a sender not heard from counts as 0, which only keeps epochs open longer. */
    private int[] openEpochs = new int[0];

    @Override
    public void flatMap(Tuple4<Integer, Integer, Integer, TensorBatch> part, Collector<TensorBatch> output) {
        if (openEpochs.length != part.f1) {
            openEpochs = new int[part.f1];
        }
        openEpochs[part.f0] = part.f2;
        TensorBatch rows = part.f3;
        if (rows.rowCount() > 0) {
            output.collect(
                    rows.withEpoch(rows.epoch(), Arrays.stream(openEpochs).reduce(rows.epoch(), Math::min)));
        }
    }
}
