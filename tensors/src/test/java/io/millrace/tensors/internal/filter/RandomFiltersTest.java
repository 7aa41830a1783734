package io.millrace.tensors.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.tensors.Filter;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.internal.layout.Batches;
import io.millrace.tensors.internal.layout.ColumnData;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RandomFiltersTest {
    private final List<Domain> domains = Domain.all();
    private final Random random = new Random(7);

    @Test
    void selectAgreesWithTheOracleOnAnySlice() {
        for (int round = 0; round < 600; round++) {
            RandomFilters filters = new RandomFilters(random, domains);
            List<Object[]> rows = new ArrayList<>();
            for (int part = 0; part < 8; part++) {
                rows.addAll(filters.rows(round % 200 == 0 ? 300 : 4));
            }
            int from = random.nextInt(12);
            TensorBatch batch = filters.batch(rows).slice(from, rows.size() - from - 1);
            for (int i = 0; i < 8; i++) {
                RandomFilters.Case expected = filters.filter(random.nextInt(5));

                assertThat(Rows.kept(batch, expected.filter()))
                        .as(expected.filter()::toString)
                        .isEqualTo(passing(expected, rows.subList(from, rows.size() - 1)));
            }
        }
    }

    @Test
    void longChainsOfRangesAgreeWithTheOracle() {
        for (int round = 0; round < 150; round++) {
            RandomFilters filters = new RandomFilters(random, domains);
            List<Object[]> rows =
                    IntStream.range(0, 30).mapToObj(i -> filters.rows(1).get(0)).toList();
            RandomFilters.Case expected = filters.chain();

            assertThat(Rows.kept(filters.batch(rows), expected.filter()))
                    .as(expected.filter()::toString)
                    .isEqualTo(passing(expected, rows));
        }
    }

    @Test
    void aVerdictIsNeverWrongAndOftenCertain() {
        Map<Verdict, Integer> verdicts = new HashMap<>();
        for (int round = 0; round < 2000; round++) {
            RandomFilters filters = new RandomFilters(random, domains);
            List<Object[]> rows = filters.rows(1 + random.nextInt(6));
            Map<String, ValueRange> ranges = new HashMap<>();
            for (int column = 0; column < 3; column++) {
                ranges.put(filters.schema().names().get(column), range(filters, rows, column));
            }
            for (int i = 0; i < 8; i++) {
                RandomFilters.Case expected = filters.filter(random.nextInt(4));
                Verdict verdict =
                        Condition.bind(expected.filter(), filters.schema()).judge(ranges::get);
                verdicts.merge(verdict, 1, Integer::sum);
                if (verdict != Verdict.SOME) {
                    assertThat(passing(expected, rows))
                            .as(expected.filter()::toString)
                            .hasSize(verdict == Verdict.ALL ? rows.size() : 0);
                }
            }
        }
        assertThat(verdicts.get(Verdict.NONE)).isGreaterThan(4000);
        assertThat(verdicts.get(Verdict.ALL)).isGreaterThan(2000);
    }

    @Test
    void constantColumnsAlwaysGiveACertainVerdict() {
        for (int round = 0; round < 2000; round++) {
            RandomFilters filters = new RandomFilters(random, domains);
            List<Object[]> rows = filters.rows(2);
            TensorBatch row = filters.batch(rows).slice(1, 1);
            RandomFilters.Case expected = filters.filter(random.nextInt(4));

            Verdict verdict = Condition.bind(expected.filter(), row.schema())
                    .judge(name ->
                            ValueRange.constant(Batches.column(row, row.schema().indexOf(name))));

            assertThat(verdict)
                    .as(expected.filter()::toString)
                    .isEqualTo(Boolean.TRUE.equals(expected.truth().apply(rows.get(1))) ? Verdict.ALL : Verdict.NONE);
        }
    }

    @Test
    void theTextReadsBackToAnEqualFilterThatKeepsTheSameRows() {
        for (int round = 0; round < 800; round++) {
            RandomFilters filters = new RandomFilters(random, domains);
            List<Object[]> rows = filters.rows(8);
            RandomFilters.Case expected = filters.filter(random.nextInt(6));

            Filter read = Filter.parse(expected.filter().toString());

            assertThat(read).isEqualTo(expected.filter());
            assertThat(Rows.kept(filters.batch(rows), read)).as(read::toString).isEqualTo(passing(expected, rows));
        }
    }

    private static int[] passing(RandomFilters.Case expected, List<Object[]> rows) {
        return IntStream.range(0, rows.size())
                .filter(row -> Boolean.TRUE.equals(expected.truth().apply(rows.get(row))))
                .toArray();
    }

    /** True statistics, which are at times loose or missing. */
    private ValueRange range(RandomFilters filters, List<Object[]> rows, int column) {
        List<Object> values = new ArrayList<>();
        for (Object[] row : rows) {
            values.addAll(row[column] instanceof List<?> list ? list : Collections.singleton(row[column]));
        }
        if (column < 2 && values.stream().distinct().count() == 1 && random.nextBoolean()) {
            return ValueRange.constant(Rows.data(filters.singleType(column), values.get(0)));
        }
        List<Object> sorted = values.stream()
                .filter(v -> v != null && !Oracle.isNaN(v))
                .sorted(Oracle::order)
                .toList();
        ColumnData bounds = sorted.isEmpty() || rarely()
                ? null
                : Rows.data(
                                filters.singleType(column),
                                null,
                                rarely() ? null : sorted.get(0),
                                rarely() ? null : sorted.get(sorted.size() - 1))
                        .slice(1, 2);
        boolean mayHaveNull = column == 2 || values.contains(null) || rarely();
        boolean mayHaveValue = column == 2 || !sorted.isEmpty() || rarely();
        boolean mayHaveNaN = values.contains(Double.NaN) || rarely();
        return rarely() ? null : new ValueRange(bounds, mayHaveNull, mayHaveValue, mayHaveNaN, false);
    }

    private boolean rarely() {
        return random.nextInt(12) == 0;
    }
}
