package io.millrace.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.serializers.fixtures.Ids;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.source.TensorSource;
import io.millrace.source.TensorSourceBuilder;
import io.millrace.tensors.TensorBatch;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/** Four files of small row groups, whose rows each have an id and bytes that follow from it. */
public record SampleDataset(Path folder) {
    public static final int ROWS = 6000;
    public static final int GROUP_ROWS = 50;
    public static final int EPOCHS = 3;

    private static final int PAYLOAD = 56;

    public static SampleDataset writeTo(Path folder) {
        for (int file = 0; file < 4; file++) {
            ParquetFiles.idsWithPayload(
                    folder.resolve(file + ".parquet"), file * ROWS / 4, ROWS / 4, GROUP_ROWS, PAYLOAD);
        }
        return new SampleDataset(folder);
    }

    public TensorSourceBuilder builder() {
        return TensorSource.builder(folder.toString()).shuffleRowGroups(0).epochs(EPOCHS);
    }

    public static void assertEveryRowOncePerEpoch(List<TensorBatch> batches) {
        for (int epoch = 0; epoch < EPOCHS; epoch++) {
            assertThat(Ids.sorted(batches, epoch)).as("epoch %d", epoch).isEqualTo(Ids.range(0, ROWS));
        }
        assertThat(Ids.of(batches)).hasSize(EPOCHS * ROWS);
        for (TensorBatch batch : batches) {
            batch.forEach(row -> assertThat(row.getBytes("payload"))
                    .isEqualTo(ByteBuffer.wrap(ParquetFiles.payload(row.getLong("id"), PAYLOAD))));
        }
    }
}
