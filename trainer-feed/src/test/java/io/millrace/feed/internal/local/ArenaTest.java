package io.millrace.feed.internal.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.feed.internal.frames.Frame;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArenaTest {
    private static Frame frameOf(int bytes) {
        TensorSchema schema = TensorSchema.of().with("blob", ScalarType.BINARY);
        return new Frame(List.of(
                TensorBatch.builder(schema).addRow((Object) new byte[bytes]).build()));
    }

    @Test
    void theLowestGapThatFitsIsLentAndNothingThatIsHeld() throws IOException {
        Arena arena = new Arena(ByteBuffer.allocate(4 * 4096));
        assertThat(List.of(arena.put(frameOf(1)), arena.put(frameOf(1)), arena.put(frameOf(1))))
                .containsExactly(0, 4096, 8192);
        arena.free(4096);
        assertThat(arena.put(frameOf(5000))).isEqualTo(Arena.FULL);
        arena.free(0);
        assertThat(arena.put(frameOf(5000))).isZero();
        assertThat(arena.put(frameOf(1))).isEqualTo(3 * 4096);
        assertThatThrownBy(() -> arena.free(4096)).isInstanceOf(IllegalStateException.class);
    }
}
