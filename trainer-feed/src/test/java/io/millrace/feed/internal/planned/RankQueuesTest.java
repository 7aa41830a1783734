package io.millrace.feed.internal.planned;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorSchema;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class RankQueuesTest {
    private static final TensorSchema SCHEMA = TensorSchema.of(new TensorField("cell", ScalarType.BINARY));
    private static final int RANKS = 3;

    private static TensorBatch ofBytes(int size) {
        return TensorBatch.builder(SCHEMA).addRow((Object) new byte[size]).build();
    }

    /** Emits one endless split, in which rank 0's batches are far smaller than the others'. */
    private static Thread emit(RankQueues queues, AtomicLong bytes) {
        TensorBatch small = ofBytes(10);
        TensorBatch large = ofBytes(300_000);
        Thread task = new Thread(() -> {
            try {
                for (long number = 0; ; number++) {
                    TensorBatch batch = (number % RANKS == 0 ? small : large)
                            .withStep(number / RANKS, (int) (number % RANKS), RANKS);
                    queues.add(0, batch, false, UnaryOperator.identity());
                    bytes.addAndGet(batch.sizeInBytes());
                }
            } catch (IOException | InterruptedException e) {
                // The test is over.
            }
        });
        task.start();
        return task;
    }

    @Test
    void ranksInLockstepNeverBlockTheSubtaskWhateverTheirSizesAndFirstSteps() throws Exception {
        RankQueues queues = new RankQueues();
        long[] next = {0, 0, 7};
        queues.begin(next);
        Thread task = emit(queues, new AtomicLong());
        for (long step = 0; step < 1000; step++) {
            for (int rank = 0; rank < RANKS; rank++) {
                if (next[rank] == step) {
                    for (TensorBatch batch : queues.take(rank).batches()) {
                        assertThat(batch.rank()).isEqualTo(rank);
                        assertThat(batch.step()).isEqualTo(next[rank]++);
                    }
                }
            }
        }
        queues.fail(new IOException("over"));
        task.join();
    }

    @Test
    void aSubtaskThatNobodyReadsStopsAtItsBoundAndGoesOnOnceTheRanksBehindAreReleased() throws Exception {
        RankQueues queues = new RankQueues();
        queues.begin(new long[RANKS]);
        AtomicLong bytes = new AtomicLong();
        Thread task = emit(queues, bytes);
        while (task.getState() != Thread.State.WAITING) {
            assertThat(bytes.get()).isLessThan(2 * RankQueues.QUEUED_BYTES);
        }
        assertThat(queues.ranksBefore(1)).containsExactlyInAnyOrder(0, 1, 2);
        queues.release(1);
        queues.release(2);
        assertThat(queues.ranksBefore(1)).containsExactly(0);
        for (long step = 0; step < 1000; ) {
            RankQueues.Piece piece = queues.take(0);
            assertThat(piece.step()).isEqualTo(step);
            step += piece.batches().size();
        }
        task.interrupt();
        task.join();
    }
}
