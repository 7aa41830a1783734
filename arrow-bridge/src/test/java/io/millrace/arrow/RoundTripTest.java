package io.millrace.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.TensorBatch;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.junit.jupiter.api.Test;

class RoundTripTest extends ArrowFixture {
    private static final int ROWS = 80;

    @Test
    void randomSlicesSurviveOneRefilledRootAndAnIpcStream() throws IOException {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed * 7919L);
            RandomColumns columns = new RandomColumns(random);
            ColumnType type = columns.type(3);
            List<RandomColumns.Value> values =
                    Stream.generate(() -> columns.value(type)).limit(ROWS).toList();
            List<Object> expected =
                    values.stream().map(RandomColumns.Value::arrow).toList();
            TensorBatch whole =
                    batch(type, values.stream().map(RandomColumns.Value::given).toArray());
            int[][] slices = {
                {ROWS, 0}, {random.nextInt(40), random.nextInt(40)}, {0, ROWS}, {3, 0}, {random.nextInt(ROWS), 1}
            };

            try (ArrowStreamReader reader =
                    new ArrowStreamReader(new ByteArrayInputStream(stream(whole, slices)), allocator)) {
                for (int[] slice : slices) {
                    assertThat(reader.loadNextBatch()).isTrue();
                    VectorSchemaRoot root = reader.getVectorSchemaRoot();
                    assertThat(values(root.getVector("x")))
                            .as("seed %d, %s", seed, type)
                            .isEqualTo(expected.subList(slice[0], slice[0] + slice[1]));
                    assertThat(ArrowBridge.fromArrow(root))
                            .as("seed %d", seed)
                            .isEqualTo(whole.slice(slice[0], slice[1]));
                }
            }
        }
    }

    @Test
    void aRootThatWasNeverFilledIsAnEmptyBatch() {
        RandomColumns columns = new RandomColumns(new Random(1));
        for (int i = 0; i < 100; i++) {
            TensorBatch empty = batch(columns.type(2));
            try (VectorSchemaRoot root = VectorSchemaRoot.create(ArrowBridge.toArrow(empty.schema()), allocator)) {
                assertThat(ArrowBridge.fromArrow(root)).isEqualTo(empty);
            }
        }
    }

    private byte[] stream(TensorBatch batch, int[][] slices) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (VectorSchemaRoot root = VectorSchemaRoot.create(ArrowBridge.toArrow(batch.schema()), allocator);
                ArrowStreamWriter writer = new ArrowStreamWriter(root, null, bytes)) {
            for (int[] slice : slices) {
                ArrowBridge.copyInto(batch.slice(slice[0], slice[1]), root);
                writer.writeBatch();
            }
        }
        return bytes.toByteArray();
    }
}
