package io.millrace.tensors.internal.filter;

import io.millrace.tensors.internal.sql.Expression;
import io.millrace.tensors.internal.sql.Operator;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns {@code x = 1 OR x = 2} into IN, and {@code x <> 1 AND x <> 2} into NOT IN: one look-up, however many. */
final class Equalities {
    private Equalities() {}

    /** The junction's terms, with the merged ones first. */
    static List<Expression> merge(Expression.Junction junction) {
        boolean negated = junction.all();
        Map<String, List<Object>> values = new LinkedHashMap<>();
        List<Expression> others = new ArrayList<>();
        for (Expression term : junction.terms()) {
            Expression.In in = asList(term, negated);
            if (in == null) {
                others.add(term);
            } else {
                values.computeIfAbsent(in.column(), column -> new ArrayList<>()).addAll(in.values());
            }
        }
        List<Expression> terms = new ArrayList<>();
        values.forEach((column, list) -> {
            Expression in = new Expression.In(column, list);
            terms.add(negated ? Expression.not(in) : in);
        });
        terms.addAll(others);
        return terms;
    }

    /** The IN list that the term is, or is the negation of; null if there is none. */
    private static Expression.@Nullable In asList(Expression term, boolean negated) {
        if (term instanceof Expression.Not not) {
            return asList(not.term(), !negated);
        } else if (term instanceof Expression.Compare test
                && test.operator() == (negated ? Operator.NOT_EQUAL : Operator.EQUAL)) {
            return new Expression.In(test.column(), List.of(test.value()));
        }
        return term instanceof Expression.In in && !negated ? in : null;
    }
}
