package io.millrace.tensors.internal.filter;

import static java.util.Objects.requireNonNull;

import io.millrace.tensors.internal.sql.Expression;
import io.millrace.tensors.internal.sql.Literals;
import io.millrace.tensors.internal.sql.Operator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a long OR of ranges or compound keys cost a search rather than a pass for each term. The terms are sorted by
 * one column and put in groups, each behind a test of the range that it covers, so a row meets only the terms near
 * it. No truth changes, because each term implies the test before it.
 */
final class RangeTree {
    private static final int GROUP = 8;

    /** A term that is true only where a column is within these bounds. */
    private record Span(Expression term, Object low, Object high) {}

    private RangeTree() {}

    /**
     * Terms whose junction means the same as that of the given ones.
     *
     * @param sets what reads the literals of a column; null for a column that gives them no order
     */
    static List<Expression> group(boolean all, List<Expression> terms, Function<String, @Nullable ValueSets> sets) {
        if (terms.size() <= 2 * GROUP) {
            return terms;
        } else if (all) {
            return negated(group(false, negated(terms), sets));
        }
        Map<String, List<Span>> byColumn = new LinkedHashMap<>();
        terms.forEach(term -> addSpans(term, sets, byColumn));
        String column = byColumn.keySet().stream()
                .max(Comparator.comparingInt(name -> distinctLows(requireNonNull(byColumn.get(name)))))
                .orElse(null);
        if (column == null) {
            return terms;
        }
        List<Span> spans = requireNonNull(byColumn.get(column));
        Set<Expression> grouped = Collections.newSetFromMap(new IdentityHashMap<>());
        spans.forEach(span -> grouped.add(span.term));
        spans.sort(Comparator.comparing(Span::low, Literals::order));
        while (spans.size() > GROUP) {
            List<Span> level = new ArrayList<>();
            for (int from = 0; from < spans.size(); from += GROUP) {
                level.add(guard(column, spans.subList(from, Math.min(from + GROUP, spans.size()))));
            }
            spans = level;
        }
        return Stream.concat(spans.stream().map(Span::term), terms.stream().filter(term -> !grouped.contains(term)))
                .toList();
    }

    private static void addSpans(
            Expression term, Function<String, @Nullable ValueSets> sets, Map<String, List<Span>> byColumn) {
        if (!(term instanceof Expression.Junction junction && junction.all())) {
            return;
        }
        Map<String, Object> lows = new LinkedHashMap<>();
        Map<String, Object> highs = new HashMap<>();
        for (Expression part : junction.terms()) {
            if (part instanceof Expression.Compare test) {
                ValueSets values = sets.apply(test.column());
                if (values != null && !test.operator().holds(-1)) {
                    lows.put(test.column(), values.fit(test.value()));
                }
                if (values != null && !test.operator().holds(1)) {
                    highs.put(test.column(), values.fit(test.value()));
                }
            }
        }
        lows.forEach((column, low) -> {
            Object high = highs.get(column);
            if (high != null) {
                byColumn.computeIfAbsent(column, name -> new ArrayList<>()).add(new Span(term, low, high));
            }
        });
    }

    private static int distinctLows(List<Span> spans) {
        Set<Object> lows = new TreeSet<>(Literals::order);
        spans.forEach(span -> lows.add(span.low));
        return lows.size();
    }

    /** The depths are given as 0: the limit is on what the user wrote, and groups add only its logarithm. */
    private static Span guard(String column, List<Span> sorted) {
        Object low = sorted.get(0).low;
        Object high = sorted.stream().map(Span::high).max(Literals::order).orElseThrow();
        List<Expression> parts = List.of(
                new Expression.Compare(column, Operator.AT_LEAST, low),
                new Expression.Compare(column, Operator.AT_MOST, high),
                new Expression.Junction(false, sorted.stream().map(Span::term).toList(), 0));
        return new Span(new Expression.Junction(true, parts, 0), low, high);
    }

    private static List<Expression> negated(List<Expression> terms) {
        return terms.stream().map(Expression::not).toList();
    }
}
