package io.millrace.tensors.internal.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A filter as a tree, before it meets a schema. Values are as {@link Literals#of} gives them. The static methods keep
 * the tree in the one form that its text reads back to, and shallow enough to walk by recursion.
 */
public sealed interface Expression {
    int MAX_DEPTH = 100;

    /** How many operators lie between here and the deepest test. */
    default int depth() {
        return 0;
    }

    /** The columns that this node itself names. */
    default List<String> columns() {
        return List.of();
    }

    default List<Expression> terms() {
        return List.of();
    }

    static Expression not(Expression term) {
        return term instanceof Not not ? not.term() : new Not(term, above(term.depth()));
    }

    static Expression isTrue(Expression term) {
        return new IsTrue(term, above(term.depth()));
    }

    /** AND if {@code all}, else OR. */
    static Expression join(boolean all, List<Expression> terms) {
        if (terms.size() == 1) {
            return terms.get(0);
        }
        List<Expression> flat = new ArrayList<>();
        int depth = 0;
        for (Expression term : terms) {
            if (term instanceof Junction junction && junction.all() == all) {
                flat.addAll(junction.terms());
                depth = Math.max(depth, junction.depth());
            } else {
                flat.add(term);
                depth = Math.max(depth, above(term.depth()));
            }
        }
        return new Junction(all, flat, depth);
    }

    /** Sorts the values, because a Java set may give them in another order when the job is started again. */
    static Expression in(String column, List<Object> values) {
        Set<Object> sorted = new TreeSet<>(Literals::order);
        sorted.addAll(values);
        return sorted.isEmpty() ? new Constant(false) : new In(column, List.copyOf(sorted));
    }

    private static int above(int depth) {
        if (depth >= MAX_DEPTH) {
            throw new IllegalArgumentException("A filter can nest AND, OR and NOT at most " + MAX_DEPTH + " deep");
        }
        return depth + 1;
    }

    /** A test of one column. */
    sealed interface OfColumn extends Expression {
        String column();

        @Override
        default List<String> columns() {
            return List.of(column());
        }
    }

    record Constant(boolean value) implements Expression {}

    record Junction(boolean all, List<Expression> terms, int depth) implements Expression {}

    record Not(Expression term, int depth) implements Expression {
        @Override
        public List<Expression> terms() {
            return List.of(term);
        }
    }

    record IsTrue(Expression term, int depth) implements Expression {
        @Override
        public List<Expression> terms() {
            return List.of(term);
        }
    }

    record CompareColumns(String left, Operator operator, String right) implements Expression {
        @Override
        public List<String> columns() {
            return List.of(left, right);
        }
    }

    record Compare(String column, Operator operator, Object value) implements OfColumn {}

    record In(String column, List<Object> values) implements OfColumn {}

    record IsNull(String column) implements OfColumn {}

    record IsNan(String column) implements OfColumn {}

    record Contains(String column, @Nullable Object value) implements OfColumn {}

    record HashSplit(String column, double low, double high) implements OfColumn {
        public HashSplit {
            if (!(0 <= low && low <= high && high <= 1)) {
                throw new IllegalArgumentException(
                        "A hash split needs 0 <= low <= high <= 1, not " + low + " and " + high);
            }
        }
    }
}
