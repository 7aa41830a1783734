package io.millrace.serializers.internal.shapes;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransposerTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 8, 16})
    void eachValueGoesWhereItsIndicesSay(int width) {
        Random random = new Random(width);
        for (int round = 0; round < 200; round++) {
            int[] shape = random.ints(2 + random.nextInt(4), 0, 5).toArray();
            List<Integer> axes =
                    new ArrayList<>(IntStream.range(0, shape.length).boxed().toList());
            Collections.shuffle(axes, random);
            int size = Arrays.stream(shape).reduce(1, (a, b) -> a * b);
            byte[] stored = new byte[(1 + 2 * size) * width];
            random.nextBytes(stored);
            byte[] expected = new byte[2 * size * width];
            for (int from = 0; from < 2 * size; from++) {
                int[] indices = new int[shape.length];
                int to = from;
                for (int axis = shape.length - 1; axis >= 0; axis--) {
                    indices[axis] = to % shape[axis];
                    to /= shape[axis];
                }
                for (int axis : axes) {
                    to = to * shape[axis] + indices[axis];
                }
                System.arraycopy(stored, (1 + from) * width, expected, to * width, width);
            }
            FixedData values = new FixedData(width, stored, null, 1, 2 * size);
            ColumnData result = Transposer.apply(values, 2, row -> shape, axes, new ReaderMemory(1 << 20));
            assertThat(((FixedData) result).values()).isEqualTo(expected);
        }
    }
}
