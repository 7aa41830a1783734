package io.millrace.tensors.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.Filter;
import io.millrace.tensors.FixedBinaryType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.MapType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorType;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FilterFuzzTest {
    private static final List<String> PIECES = List.of("""
            ( ) ( ) , . ' '' ` " = <> < >= - + AND OR NOT IN IS BETWEEN NULL TRUE FALSE DATE TIME TIMESTAMP DOUBLE X
            ARRAY_CONTAINS( HASH_SPLIT( IS_NAN( HASH_SPLIT(c,0,1) c c 0 1 .5 e 1e999999999 -1e-999999999 0e2147483647
            1e-2147483648 '2026-02-28' '+999999999-12-31T23:59-18' '24:00' 'a' \\ % ; \0 \uD83D 😀 ı ’""".split("\\s+"));

    private final Random random = new Random(11);

    @Test
    void anyTextGivesAFilterOrAShortRefusal() {
        List<Domain> domains = Domain.all();
        int accepted = 0;
        for (int round = 0; round < 600; round++) {
            RandomFilters filters = new RandomFilters(random, domains);
            TensorBatch batch = filters.batch(filters.rows(3));
            for (int i = 0; i < 30; i++) {
                String sql = i % 5 == 0
                        ? soup()
                        : mutate(filters.filter(random.nextInt(3)).filter().toString());
                accepted += works(sql, batch) ? 1 : 0;
            }
        }
        assertThat(accepted).isGreaterThan(500);
    }

    @Test
    void anyTestOfAnyTypeBindsOrIsRefused() {
        List<ColumnType> types = new ArrayList<>(List.of(
                ScalarType.NULL,
                new FixedBinaryType(0),
                new DecimalType(1, -76),
                new DecimalType(76, 76),
                StructType.of(),
                new MapType(ScalarType.STRING, ScalarType.INT8),
                TensorType.of(ScalarType.INT8, -1, 2),
                TensorType.of(ScalarType.STRING, 0)));
        Domain.all().forEach(domain -> types.add(domain.type()));
        types.addAll(types.stream().map(ListType::new).toList());
        List<String> tests =
                List.of("x < ?", "x IN (?, ?)", "ARRAY_CONTAINS(x, ?)", "x >= x", "IS_NAN(x)", "HASH_SPLIT(x, 0, .5)");
        for (ColumnType type : types) {
            TensorBatch batch = Rows.of(type, (Object) null);
            for (String value :
                    List.of("1e999999999", "-1e-999999999", "'a'", "TRUE", "'2026-01-01'", "'1:00'", "NULL")) {
                tests.forEach(test -> works(test.replace("?", value), batch));
            }
        }
    }

    private static boolean works(String sql, TensorBatch batch) {
        Filter filter;
        Condition condition;
        try {
            filter = Filter.parse(sql);
            condition = Condition.bind(filter, batch.schema());
        } catch (IllegalArgumentException e) {
            assertThat(e).as(sql).isExactlyInstanceOf(IllegalArgumentException.class);
            assertThat(e.getMessage())
                    .as(sql)
                    .containsPattern("^(Cannot read the filter at|The filter |[A-Z_]+ takes )")
                    .hasSizeLessThan(600);
            return false;
        }
        assertThat(Filter.parse(filter.toString())).as(sql).isEqualTo(filter);
        int kept = condition.select(batch, new int[batch.rowCount()]);
        Verdict verdict = condition.judge(column -> null);
        if (verdict != Verdict.SOME) {
            assertThat(kept).as(sql).isEqualTo(verdict == Verdict.ALL ? batch.rowCount() : 0);
        }
        return true;
    }

    private String soup() {
        return Stream.generate(this::piece).limit(random.nextInt(8)).collect(Collectors.joining(" "));
    }

    private String mutate(String sql) {
        StringBuilder text = new StringBuilder(sql);
        for (int i = random.nextInt(2); i >= 0; i--) {
            int from = random.nextInt(text.length() + 1);
            int to = Math.min(text.length(), from + random.nextInt(6));
            text.replace(
                    from,
                    to,
                    switch (random.nextInt(20)) {
                        case 0 -> piece().repeat(1000);
                        case 1, 2, 3 -> String.valueOf((char) random.nextInt(0x10000));
                        case 4, 5, 6, 7 -> "";
                        case 8, 9, 10 -> text.substring(from, to).repeat(2);
                        default -> random.nextBoolean() ? piece() : " " + piece() + " ";
                    });
        }
        return text.toString();
    }

    private String piece() {
        return PIECES.get(random.nextInt(PIECES.size()));
    }
}
