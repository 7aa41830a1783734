package io.millrace.tensors;

import io.millrace.tensors.internal.sql.Expression;
import io.millrace.tensors.internal.sql.Literals;
import io.millrace.tensors.internal.sql.Operator;
import io.millrace.tensors.internal.sql.SqlText;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column that a {@link Filter} is about to test.
 *
 * <p>A value is a {@code Boolean}, {@code Byte}, {@code Short}, {@code Integer}, {@code Long}, {@code BigInteger},
 * {@code Float}, {@code Double}, {@code BigDecimal}, {@code String}, {@code byte[]}, {@code LocalDate},
 * {@code LocalTime}, {@code LocalDateTime} or {@code Instant}. Anything else, a null or a NaN is an
 * {@code IllegalArgumentException}. A {@code Float} or {@code Double} means the decimal that it is written as, so 0.1
 * is one tenth. The comparisons and {@link #between} also take another {@code FilterColumn}.
 */
public final class FilterColumn {
    /** How far from 1 rounding alone may put a sum of fractions. */
    private static final double ROUNDING = 1e-12;

    private final String name;

    FilterColumn(String name) {
        this.name = name;
    }

    public Filter equalTo(Object value) {
        return compare(Operator.EQUAL, value);
    }

    /** A NaN passes; a null does not. */
    public Filter notEqualTo(Object value) {
        return compare(Operator.NOT_EQUAL, value);
    }

    public Filter lessThan(Object value) {
        return compare(Operator.LESS, value);
    }

    public Filter atMost(Object value) {
        return compare(Operator.AT_MOST, value);
    }

    public Filter greaterThan(Object value) {
        return compare(Operator.GREATER, value);
    }

    public Filter atLeast(Object value) {
        return compare(Operator.AT_LEAST, value);
    }

    /** Both ends are included. */
    public Filter between(Object low, Object high) {
        return atLeast(low).and(atMost(high));
    }

    public Filter in(Object... values) {
        return in(Arrays.asList(values));
    }

    /** Order and repeats do not matter. With no values, no row passes. */
    public Filter in(Collection<?> values) {
        return new Filter(Expression.in(name, values.stream().map(Literals::of).toList()));
    }

    public Filter isNull() {
        return new Filter(new Expression.IsNull(name));
    }

    public Filter isNotNull() {
        return Filter.not(isNull());
    }

    public Filter isNaN() {
        return new Filter(new Expression.IsNan(name));
    }

    /** Whether a list or tensor holds the value, at any depth. Given null, whether it holds a null. */
    public Filter contains(@Nullable Object value) {
        return new Filter(new Expression.Contains(name, value == null ? null : Literals.of(value)));
    }

    /**
     * Keeps the rows whose value hashes into {@code [low, high)}, on a scale from 0 to 1. The hash depends on the value
     * alone and a null has one too, so splits that meet end to end hold each row once.
     */
    public Filter hashSplit(double low, double high) {
        return new Filter(new Expression.HashSplit(name, low, high));
    }

    /**
     * Keeps one of several subsets of the given sizes, as Petastorm's {@code in_pseudorandom_split} does.
     *
     * @param fractions the share of each subset; together at most 1
     * @param subset which to keep, counted from 0
     */
    public Filter hashSplit(List<Double> fractions, int subset) {
        if (subset < 0 || subset >= fractions.size()) {
            throw new IllegalArgumentException(
                    "There is no subset " + subset + " of the fractions " + fractions + "; they count from 0");
        }
        double[] borders = new double[fractions.size() + 1];
        for (int i = 0; i < fractions.size(); i++) {
            double sum = borders[i] + fractions.get(i);
            if (!(fractions.get(i) >= 0 && sum <= 1 + ROUNDING)) {
                throw new IllegalArgumentException(
                        "The fractions of a split are at least 0 and add up to at most 1, unlike " + fractions);
            }
            // 0.7 + 0.2 + 0.1 falls just short of 1, which would leave some hashes in no subset.
            borders[i + 1] = sum >= 1 - ROUNDING ? 1 : sum;
        }
        return hashSplit(borders[subset], borders[subset + 1]);
    }

    private Filter compare(Operator operator, Object value) {
        return new Filter(
                value instanceof FilterColumn other
                        ? new Expression.CompareColumns(name, operator, other.name)
                        : new Expression.Compare(name, operator, Literals.of(value)));
    }

    /** The name as SQL writes it. */
    @Override
    public String toString() {
        return SqlText.name(name);
    }
}
