package io.millrace.tensors;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.tensors.internal.gather.BatchGather;
import io.millrace.tensors.internal.random.SeededRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks slice, take, concat and reorder, in any sequence, against the same moves on plain lists. */
class MovingRowsTest {
    private record Pair(TensorBatch batch, List<List<Object>> model) {}

    @Test
    void slicesTakesJoinsAndReordersMoveRowsAsListsDo() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed * 7919L);
            RandomRows rows = new RandomRows(random);
            TensorSchema schema = rows.schema();
            List<Pair> pool = new ArrayList<>();
            for (double nullShare : new double[] {0, 0.1, 0.6}) {
                List<List<Object>> model = Stream.generate(() -> rows.row(schema, nullShare))
                        .limit(random.nextInt(90))
                        .toList();
                pool.add(new Pair(build(schema, model), model));
            }
            for (int step = 0; step < 10; step++) {
                Pair moved = move(pool, random);
                TensorBatch rebuilt = build(schema, moved.model());

                assertThat(rowsOf(moved.batch()))
                        .as("seed %d, step %d, %s", seed, step, schema)
                        .isEqualTo(moved.model());
                assertThat(moved.batch())
                        .as("seed %d, step %d", seed, step)
                        .isEqualTo(rebuilt)
                        .hasSameHashCodeAs(rebuilt);
                pool.add(moved);
            }
        }
    }

    @Test
    void raggedNumbersAreReorderedAsListsAre() {
        Random random = new Random(3);
        TensorSchema schema = TensorSchema.of().with("v", new ListType(ScalarType.INT64));
        List<List<Object>> model = Stream.generate(() ->
                        List.<Object>of(random.longs(random.nextInt(40)).boxed().toList()))
                .limit(300)
                .toList();
        TensorBatch whole = build(schema, model);
        int[] order = new SeededRandom(1).permutation(300);

        List<TensorBatch> pieces = BatchGather.reorder(
                new ArrayList<>(List.of(whole.slice(0, 70), whole.slice(70, 230))), order, new int[] {0, 0, 128, 300});

        assertThat(pieces).extracting(TensorBatch::rowCount).containsExactly(0, 128, 172);
        assertThat(rowsOf(TensorBatch.concat(pieces)))
                .isEqualTo(Arrays.stream(order).mapToObj(model::get).toList());
    }

    @Test
    void manyNarrowRowsAreReorderedAsListsAre() {
        Random random = new Random(5);
        TensorSchema schema = TensorSchema.of();
        for (String round : List.of("direct", "in two passes")) {
            schema = schema.with("long " + round, ScalarType.INT64)
                    .with("int " + round, ScalarType.INT32)
                    .with("flag " + round, ScalarType.BOOL)
                    .with("text " + round, ScalarType.STRING);
        }
        List<List<Object>> model = new ArrayList<>();
        for (int row = 0; row < 40_000; row++) {
            String text = (row + "é".repeat(20)).substring(0, random.nextInt(row % 1000 == 0 ? 20 : 13));
            Object[] half = {random.nextLong(), random.nextInt(), random.nextBoolean(), text};
            Object[] values = Stream.of(half, half).flatMap(Arrays::stream).toArray();
            values[random.nextInt(values.length)] = null;
            model.add(Arrays.asList(values));
        }
        TensorBatch whole = build(schema, model);
        int[] order = new SeededRandom(2).permutation(model.size());

        List<TensorBatch> pieces = BatchGather.reorder(
                new ArrayList<>(List.of(whole.slice(0, 1001), whole.slice(1001, 38_999))),
                order,
                new int[] {0, 8192, 8192, 8200, 30_000, 40_000});

        assertThat(pieces).extracting(TensorBatch::rowCount).containsExactly(8192, 0, 8, 21_800, 10_000);
        assertThat(TensorBatch.concat(pieces))
                .isEqualTo(
                        build(schema, Arrays.stream(order).mapToObj(model::get).toList()));
    }

    private static Pair move(List<Pair> pool, Random random) {
        Pair source = pool.get(random.nextInt(pool.size()));
        int size = source.model().size();
        int kind = random.nextInt(4);
        if (kind == 0) {
            int from = random.nextInt(size + 1);
            int count = random.nextInt(size - from + 1);
            return new Pair(source.batch().slice(from, count), source.model().subList(from, from + count));
        } else if (kind == 1) {
            int[] rows = size == 0
                    ? new int[0]
                    : random.ints(random.nextInt(90), 0, size).toArray();
            return new Pair(
                    source.batch().take(rows),
                    Arrays.stream(rows).mapToObj(source.model()::get).toList());
        }
        List<Pair> parts = random.ints(1 + random.nextInt(3), 0, pool.size())
                .mapToObj(pool::get)
                .toList();
        List<TensorBatch> batches = parts.stream().map(Pair::batch).toList();
        List<List<Object>> joined =
                parts.stream().flatMap(part -> part.model().stream()).toList();
        if (kind == 2) {
            return new Pair(TensorBatch.concat(batches), joined);
        }
        int[] order = new SeededRandom(random.nextLong()).permutation(joined.size());
        int[] bounds = {0, random.nextInt(order.length + 1), order.length};
        return new Pair(
                TensorBatch.concat(BatchGather.reorder(new ArrayList<>(batches), order, bounds)),
                Arrays.stream(order).mapToObj(joined::get).toList());
    }

    private static TensorBatch build(TensorSchema schema, List<List<Object>> rows) {
        TensorBatchBuilder builder = TensorBatch.builder(schema);
        rows.forEach(row -> builder.addRow(row.toArray()));
        return builder.build();
    }

    private static List<List<Object>> rowsOf(TensorBatch batch) {
        List<String> names = batch.schema().names();
        List<List<Object>> rows = new ArrayList<>();
        batch.forEach(record -> rows.add(names.stream().map(record::get).toList()));
        return rows;
    }
}
