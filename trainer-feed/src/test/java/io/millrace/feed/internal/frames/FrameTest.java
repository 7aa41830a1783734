package io.millrace.feed.internal.frames;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.arrow.ArrowBridge;
import io.millrace.tensors.ListType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorBatchBuilder;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.TensorType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.junit.jupiter.api.Test;

class FrameTest {
    private static final TensorSchema SCHEMA = TensorSchema.of()
            .with("flag", ScalarType.BOOL)
            .with("word", ScalarType.STRING)
            .with("pair", TensorType.of(ScalarType.FLOAT32, 2))
            .with("lists", new ListType(new ListType(ScalarType.INT32)));

    private static TensorBatch rows(int count, Random random) {
        TensorBatchBuilder rows = TensorBatch.builder(SCHEMA);
        for (int i = 0; i < count; i++) {
            Object[] row = {
                random.nextBoolean(),
                "w".repeat(random.nextInt(4)),
                new float[] {i, -i},
                Collections.nCopies(random.nextInt(3), Arrays.asList(i, null))
            };
            row[random.nextInt(row.length)] = null;
            rows.addRow(row);
        }
        return rows.build();
    }

    @Test
    void arrowReadsSlicesAtAnyOffsetAsTheirRowsInOrder() throws IOException {
        Random random = new Random(1);
        TensorBatch all = rows(200, random);
        for (int round = 0; round < 50; round++) {
            List<TensorBatch> batches = IntStream.rangeClosed(0, random.nextInt(5))
                    .mapToObj(i -> all.slice(random.nextInt(150), random.nextInt(30)))
                    .toList();
            Frame frame = new Frame(batches);
            ByteArrayOutputStream stream = new ByteArrayOutputStream();
            stream.write(FrameSchema.message(SCHEMA, Set.of()));
            int before = stream.size();
            frame.writeTo(stream::write);

            assertThat(frame.size()).isEqualTo(stream.size() - before);
            assertThat(frame.size() % 64).isZero();
            try (RootAllocator allocator = new RootAllocator();
                    ArrowStreamReader reader =
                            new ArrowStreamReader(new ByteArrayInputStream(stream.toByteArray()), allocator)) {
                assertThat(reader.loadNextBatch()).isTrue();
                assertThat(ArrowBridge.fromArrow(reader.getVectorSchemaRoot())).isEqualTo(TensorBatch.concat(batches));
            }
        }
    }
}
