package io.millrace.tensors.internal.filter;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.Filter;
import io.millrace.tensors.FilterColumn;
import io.millrace.tensors.ListType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorBatchBuilder;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.TensorType;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Random rows of two single columns and a list, and random filters of them beside what they should give. */
final class RandomFilters {
    private static final List<String> OPERATORS = List.of("=", "<>", "<", "<=", ">", ">=");

    /** The truth is null for unknown. */
    record Case(Filter filter, Function<Object[], Boolean> truth) {}

    private final Random random;
    private final List<Domain> domains;
    private final TensorSchema schema;

    RandomFilters(Random random, List<Domain> all) {
        this.random = random;
        Domain first = pick(all);
        Domain second = pick(all.stream()
                .filter(other -> other.literals().equals(first.literals()))
                .toList());
        domains = List.of(first, second, pick(all));
        ColumnType element = domains.get(2).type();
        schema = TensorSchema.of()
                .with("a." + first.name(), first.type())
                .with("b`" + second.name(), second.type())
                .with("c", random.nextBoolean() ? new ListType(element) : TensorType.of(element, 2));
    }

    TensorSchema schema() {
        return schema;
    }

    /** The type of a column's bounds. */
    ColumnType singleType(int column) {
        return domains.get(column).type();
    }

    /** Each column draws from a few values only, so that its bounds say something. */
    List<Object[]> rows(int count) {
        List<List<Object>> pools = domains.stream()
                .map(domain -> Stream.generate(() -> random.nextInt(6) == 0 ? null : pick(domain.values()))
                        .limit(1 + random.nextInt(4))
                        .toList())
                .toList();
        return Stream.generate(() -> new Object[] {pick(pools.get(0)), pick(pools.get(1)), list(pools.get(2))})
                .limit(count)
                .toList();
    }

    TensorBatch batch(List<Object[]> rows) {
        TensorBatchBuilder builder = TensorBatch.builder(schema);
        rows.forEach(builder::addRow);
        return builder.build();
    }

    Case filter(int depth) {
        if (depth == 0) {
            return test();
        }
        Case a = filter(depth - 1);
        Case b = filter(random.nextInt(depth));
        return switch (random.nextInt(6)) {
            case 0 -> not(a);
            case 1 -> new Case(a.filter.isTrue(), row -> Boolean.TRUE.equals(a.truth.apply(row)));
            case 2, 3 -> and(a, b);
            default -> or(a, b);
        };
    }

    /** Many ranges and compound keys, joined by OR, or negated and joined by AND. */
    Case chain() {
        boolean all = random.nextBoolean();
        Case chain = all ? not(test()) : test();
        for (int i = 17 + random.nextInt(60); i > 0; i--) {
            int index = random.nextInt(2);
            Case term = random.nextBoolean()
                    ? and(compared(index, pick(List.of(">", ">="))), compared(index, pick(List.of("<", "<="))))
                    : and(compared(index, "="), test());
            // Nearly any row would pass one of so many terms without this.
            term = and(term, and(compared(1 - index, pick(OPERATORS)), test()));
            chain = all ? and(chain, not(term)) : or(chain, term);
        }
        return random.nextBoolean() ? not(chain) : chain;
    }

    private static Case not(Case a) {
        return new Case(Filter.not(a.filter), row -> Oracle.not(a.truth.apply(row)));
    }

    private static Case and(Case a, Case b) {
        return new Case(a.filter.and(b.filter), row -> Oracle.and(a.truth.apply(row), b.truth.apply(row)));
    }

    private static Case or(Case a, Case b) {
        return new Case(a.filter.or(b.filter), row -> Oracle.or(a.truth.apply(row), b.truth.apply(row)));
    }

    private Case test() {
        int index = random.nextInt(2);
        Domain domain = domains.get(index);
        FilterColumn column = column(index);
        String operator = pick(OPERATORS);
        int kind = random.nextInt(10);
        if (kind == 0) {
            int any = random.nextInt(3);
            return new Case(column(any).isNull(), row -> row[any] == null);
        } else if (kind == 1 && domain.literals().get(0) instanceof Number) {
            return new Case(column.isNaN(), row -> row[index] == null ? null : Oracle.isNaN(row[index]));
        } else if (kind == 2) {
            return contains();
        } else if (kind <= 4) {
            int other = random.nextInt(4) == 0 ? index : 1 - index;
            return new Case(
                    compare(column, operator, column(other)), row -> Oracle.holds(row[index], operator, row[other]));
        } else if (kind == 5) {
            List<Object> values = Stream.generate(() -> pick(domain.literals()))
                    .limit(1 + random.nextInt(12))
                    .toList();
            List<Object> meant = values.stream()
                    .map(value -> Oracle.literal(domain.type(), value))
                    .toList();
            return new Case(
                    column.in(values),
                    row -> row[index] == null ? null : meant.stream().anyMatch(v -> Oracle.holds(row[index], "=", v)));
        }
        return compared(index, operator);
    }

    private Case compared(int index, String operator) {
        Domain domain = domains.get(index);
        Object value = pick(domain.literals());
        Object meant = Oracle.literal(domain.type(), value);
        return new Case(compare(column(index), operator, value), row -> Oracle.holds(row[index], operator, meant));
    }

    private Case contains() {
        Object value = random.nextInt(5) == 0 ? null : pick(domains.get(2).literals());
        Object meant = Oracle.literal(singleType(2), value);
        Predicate<Object> sought = v -> value == null ? v == null : Boolean.TRUE.equals(Oracle.holds(v, "=", meant));
        return new Case(
                column(2).contains(value),
                row -> row[2] == null ? null : ((List<?>) row[2]).stream().anyMatch(sought));
    }

    private static Filter compare(FilterColumn column, String operator, Object value) {
        return switch (operator) {
            case "=" -> column.equalTo(value);
            case "<>" -> column.notEqualTo(value);
            case "<" -> column.lessThan(value);
            case "<=" -> column.atMost(value);
            case ">" -> column.greaterThan(value);
            default -> column.atLeast(value);
        };
    }

    private List<Object> list(List<Object> pool) {
        int length = schema.type("c") instanceof ListType ? random.nextInt(4) : 2;
        return random.nextInt(8) == 0
                ? null
                : Stream.generate(() -> pick(pool)).limit(length).toList();
    }

    private FilterColumn column(int index) {
        return Filter.column(schema.names().get(index));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
