package io.millrace.feed.internal.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorSchema;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class BacklogTest {
    private static final TensorSchema SCHEMA = TensorSchema.of(new TensorField("id", ScalarType.INT64));

    private static TensorBatch batch(long id) {
        return TensorBatch.builder(SCHEMA).addRow(id).build();
    }

    @Test
    void whatAReaderHasNotConfirmedIsInTheCheckpointAndGoesToTheNextReader() throws Exception {
        Backlog backlog = new Backlog(1 << 20, List.of(batch(0)));
        Backlog.Reader first = backlog.join();
        assertThat(backlog.take(first)).containsExactly(batch(0));
        backlog.add(batch(1));
        assertThat(backlog.take(first)).containsExactly(batch(1));
        backlog.add(batch(2));
        backlog.confirm(first);
        assertThat(backlog.held()).containsExactly(batch(1), batch(2));
        backlog.leave(first, false);
        assertThat(backlog.take(backlog.join())).containsExactly(batch(1), batch(2));
    }

    @Test
    void aReaderThatConfirmsNothingStopsTheJobAfterAFewFrames() throws Exception {
        Backlog backlog = new Backlog(1, List.of());
        Backlog.Reader reader = backlog.join();
        for (int id = 0; id < Backlog.AHEAD_FRAMES; id++) {
            backlog.add(batch(id));
            backlog.take(reader);
        }
        backlog.add(batch(-1));
        // An interrupted thread goes on unless it has to wait.
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> backlog.take(reader)).isInstanceOf(InterruptedException.class);
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> backlog.add(batch(-2))).isInstanceOf(InterruptedException.class);
        backlog.confirm(reader);
        assertThat(backlog.take(reader)).containsExactly(batch(-1));
    }

    @Test
    void aHeldBatchIsStoredAsItsSchemaAndItsRowsAndANewerFormatIsRefused() throws IOException {
        HeldBatchSerializer serializer = new HeldBatchSerializer();
        byte[] stored = HexFormat.of().parseHex("010269640501000000000700000000000000");
        assertThat(HexFormat.of().formatHex(serializer.serialize(batch(7))))
                .isEqualTo("010269640501000000000700000000000000");
        assertThat(serializer.deserialize(1, stored)).isEqualTo(batch(7));
        assertThatThrownBy(() -> serializer.deserialize(2, stored)).hasMessageContaining("format 2");
    }
}
