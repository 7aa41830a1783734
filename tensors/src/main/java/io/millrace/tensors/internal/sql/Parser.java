package io.millrace.tensors.internal.sql;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Reads a SQL condition by recursive descent. From loosest to tightest: OR, AND, NOT, IS TRUE, a test. */
public final class Parser {
    /** Leaves room for parentheses that add no depth to the tree. */
    private static final int MAX_PARENTHESES = 2 * Expression.MAX_DEPTH;

    private final Tokens tokens;
    private int parentheses;

    /** An operand that is not a value. */
    private record Name(String column) {}

    private Parser(String sql) {
        tokens = new Tokens(sql);
    }

    public static Expression parse(String sql) {
        Parser parser = new Parser(sql);
        Expression expression = parser.junction(false);
        if (parser.tokens.current().kind() != Token.Kind.END) {
            throw parser.tokens.expected("AND, OR or the end");
        }
        return expression;
    }

    private Expression junction(boolean all) {
        Token first = tokens.current();
        List<Expression> terms = new ArrayList<>();
        do {
            terms.add(all ? negation() : junction(true));
        } while (tokens.accept(all ? "AND" : "OR"));
        return tokens.checked(first, () -> Expression.join(all, terms));
    }

    private Expression negation() {
        boolean negated = false;
        while (tokens.accept("NOT")) {
            negated = !negated;
        }
        Expression term = primary();
        while (tokens.accept("IS")) {
            term = truth(term, tokens.accept("NOT"), "TRUE or FALSE");
        }
        return negateIf(negated, term);
    }

    /** What follows IS or IS NOT. */
    private Expression truth(Expression term, boolean negated, String expected) {
        Token word = tokens.current();
        if (!tokens.accept("TRUE") && !tokens.accept("FALSE")) {
            throw tokens.expected(expected);
        }
        Expression tested = negateIf(word.key().equals("FALSE"), term);
        return negateIf(negated, tokens.checked(word, () -> Expression.isTrue(tested)));
    }

    private Expression primary() {
        Token first = tokens.current();
        if (tokens.accept("(")) {
            if (++parentheses > MAX_PARENTHESES) {
                throw tokens.error(first, "Parentheses can nest at most " + MAX_PARENTHESES + " deep");
            }
            Expression inner = junction(false);
            tokens.expect(")", "AND, OR or )");
            parentheses--;
            return inner;
        }
        return tokens.atCall() ? call() : test();
    }

    private Expression test() {
        Token first = tokens.current();
        Object left = operand("a condition");
        Operator operator = Operator.of(tokens.current().key());
        if (operator != null) {
            tokens.take();
            return compare(first, left, operator);
        } else if (left instanceof Name name && tokens.accept("IS")) {
            boolean negated = tokens.accept("NOT");
            return tokens.accept("NULL")
                    ? negateIf(negated, new Expression.IsNull(name.column()))
                    : truth(flag(name), negated, "NULL, TRUE or FALSE");
        }
        boolean negated = tokens.accept("NOT");
        if (tokens.accept("BETWEEN")) {
            Expression low = compare(first, left, Operator.AT_LEAST);
            tokens.expect("AND", "the AND of BETWEEN");
            return negateIf(negated, Expression.join(true, List.of(low, compare(first, left, Operator.AT_MOST))));
        } else if (left instanceof Name name && tokens.accept("IN")) {
            return negateIf(negated, Expression.in(name.column(), list()));
        } else if (negated) {
            throw tokens.expected("IN or BETWEEN");
        } else if (left instanceof Boolean constant) {
            return new Expression.Constant(constant);
        } else if (left instanceof Name name && atEndOfTest()) {
            return flag(name);
        }
        throw tokens.expected(left instanceof Name ? "=, <>, <, <=, >, >=, IN, BETWEEN or IS" : "a comparison");
    }

    private boolean atEndOfTest() {
        return tokens.current().kind() == Token.Kind.END
                || List.of("AND", "OR", ")").contains(tokens.current().key());
    }

    /** Reads the right side of a comparison. */
    private Expression compare(Token place, Object left, Operator operator) {
        Object right = operand("a value or a column");
        if (left instanceof Name name) {
            return right instanceof Name other
                    ? new Expression.CompareColumns(name.column(), operator, other.column())
                    : new Expression.Compare(name.column(), operator, right);
        } else if (right instanceof Name name) {
            return new Expression.Compare(name.column(), operator.mirrored(), left);
        } else if (left instanceof BigDecimal a && right instanceof BigDecimal b) {
            // Programs that join conditions start with 1 = 1.
            return new Expression.Constant(operator.holds(a.compareTo(b)));
        }
        throw tokens.error(place, "Expected a column on one side. A name goes in backticks, not in single quotes");
    }

    private Object operand(String expected) {
        if (tokens.atCall()) {
            throw tokens.error(tokens.current(), "Expected " + expected + " but found a function");
        }
        return tokens.atColumn() ? new Name(tokens.column()) : tokens.value(expected);
    }

    private List<Object> list() {
        tokens.expect("(", "( and a list of values");
        List<Object> values = new ArrayList<>();
        do {
            values.add(tokens.value("a value, such as 1 or 'text',"));
        } while (tokens.accept(","));
        tokens.expect(")", "a comma or )");
        return values;
    }

    private Expression call() {
        Token function = tokens.take();
        tokens.take();
        Expression call = switch (function.key()) {
            case "IS_NAN" -> new Expression.IsNan(tokens.column());
            case "ARRAY_CONTAINS" -> contains(tokens.column());
            case "HASH_SPLIT" -> hashSplit(function, tokens.column());
            default ->
                throw tokens.error(
                        function,
                        "Expected ARRAY_CONTAINS, HASH_SPLIT or IS_NAN but found the function "
                                + SqlText.shorten(function.text()));
        };
        tokens.expect(")", ")");
        return call;
    }

    private Expression contains(String column) {
        tokens.expect(",", "a comma and a value");
        return new Expression.Contains(
                column, tokens.accept("NULL") ? null : tokens.value("a value, such as 1 or 'text',"));
    }

    private Expression hashSplit(Token place, String column) {
        double low = fraction();
        double high = fraction();
        return tokens.checked(place, () -> new Expression.HashSplit(column, low, high));
    }

    private double fraction() {
        tokens.expect(",", "a comma, as in HASH_SPLIT(id, 0, 0.8),");
        if (tokens.current().kind() != Token.Kind.NUMBER) {
            throw tokens.expected("a number from 0 to 1");
        }
        return FloatDigits.round((BigDecimal) tokens.value("a number"), 8);
    }

    private Expression negateIf(boolean negated, Expression term) {
        return negated ? tokens.checked(tokens.current(), () -> Expression.not(term)) : term;
    }

    private static Expression flag(Name name) {
        return new Expression.Compare(name.column(), Operator.EQUAL, true);
    }
}
