package io.millrace.tensors;

import static java.util.Objects.requireNonNull;

import io.millrace.tensors.internal.sql.Expression;
import io.millrace.tensors.internal.sql.Parser;
import io.millrace.tensors.internal.sql.SqlText;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A condition on rows, written as SQL or built in Java. Logic is SQL's: a comparison with a null is unknown, and a row
 * is kept when the whole condition is true. Immutable.
 *
 * <pre>{@code
 * Filter.parse("day >= DATE '2026-01-01' AND k IN ('a', 'b')");
 * Filter.column("day").atLeast(LocalDate.of(2026, 1, 1)).and(Filter.column("k").in("a", "b"));
 * }</pre>
 *
 * <p>Names and types are checked when the filter meets a dataset.
 */
public final class Filter implements Serializable {
    private static final long serialVersionUID = 1L;

    private final transient Expression expression;

    Filter(Expression expression) {
        this.expression = expression;
    }

    /**
     * Reads a SQL condition, without the word WHERE.
     *
     * @throws IllegalArgumentException if it is not one; the message shows the place
     */
    public static Filter parse(String sql) {
        return new Filter(Parser.parse(requireNonNull(sql, "sql")));
    }

    /** Starts a test of a column. The name is case-sensitive and takes no quotes; a struct's field is {@code a.b}. */
    public static FilterColumn column(String name) {
        return new FilterColumn(requireNonNull(name, "name"));
    }

    /** SQL's NOT. What is unknown stays unknown, so a filter and its negation may both drop a row with a null. */
    public static Filter not(Filter filter) {
        return new Filter(Expression.not(filter.expression));
    }

    public Filter and(Filter other) {
        return new Filter(Expression.join(true, List.of(expression, other.expression)));
    }

    public Filter or(Filter other) {
        return new Filter(Expression.join(false, List.of(expression, other.expression)));
    }

    /** SQL's IS TRUE, which turns unknown into false: {@code not(f.isTrue())} keeps just the rows that f drops. */
    public Filter isTrue() {
        return new Filter(Expression.isTrue(expression));
    }

    /** Filters are equal if their {@linkplain #toString texts} are. */
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Filter && toString().equals(other.toString()));
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    /** Canonical SQL, which {@link #parse} reads as an equal filter. It is the same on every JVM, and fit to store. */
    @Override
    public String toString() {
        return SqlText.of(expression);
    }

    private Object writeReplace() {
        return new Stored(toString());
    }

    private void readObject(ObjectInputStream in) throws InvalidObjectException {
        throw new InvalidObjectException("A filter is stored as its text");
    }

    private record Stored(String sql) implements Serializable {
        private Object readResolve() {
            return parse(sql);
        }
    }
}
