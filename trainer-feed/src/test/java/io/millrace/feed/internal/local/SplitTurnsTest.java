package io.millrace.feed.internal.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SplitTurnsTest {
    private static final int BATCHES = 700;

    @Test
    void framesOfParallelReadersLeaveInTheOrderOfTheirSteps() throws Exception {
        TensorBatch row = TensorBatch.builder(TensorSchema.of().with("id", ScalarType.INT64))
                .addRow(1L)
                .build();
        List<Long> steps = new ArrayList<>();
        SplitTurns turns = new SplitTurns(
                4000,
                (split, frame) ->
                        LongStream.range(0, frame.rows().size()).forEach(i -> steps.add(frame.firstStep() + i)));
        AtomicLong dealt = new AtomicLong();
        Callable<Void> reader = () -> {
            for (long split = dealt.getAndIncrement(); split < 20; split = dealt.getAndIncrement()) {
                for (int i = 0; i < BATCHES; i++) {
                    turns.add(split, row.withStep(split * BATCHES + i, 0, 1), i == BATCHES - 1);
                }
            }
            return null;
        };
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try {
            for (Future<Void> done : threads.invokeAll(Collections.nCopies(4, reader), 1, TimeUnit.MINUTES)) {
                done.get();
            }
        } finally {
            threads.shutdownNow();
        }
        assertThat(steps).isEqualTo(LongStream.range(0, 20 * BATCHES).boxed().toList());
    }
}
