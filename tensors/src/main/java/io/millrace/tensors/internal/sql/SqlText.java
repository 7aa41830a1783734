package io.millrace.tensors.internal.sql;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a filter's canonical text. Savepoints hold it and are compared by it, so what it writes must not change. */
public final class SqlText {
    private static final int BRIEF = 60;

    private final StringBuilder out = new StringBuilder();

    private SqlText() {}

    public static String of(Expression expression) {
        SqlText text = new SqlText();
        text.write(expression);
        return text.out.toString();
    }

    /** Only ASCII goes without quotes, since what counts as a letter beyond it depends on the version of Java. */
    public static String name(String name) {
        boolean plain = !Token.isReserved(name);
        boolean first = true;
        for (int i = 0; plain && i < name.length(); i++) {
            char c = name.charAt(i);
            plain = c == '_' || (c < 128 && Character.isLetter(c)) || (!first && (c == '.' || (c >= '0' && c <= '9')));
            first = c == '.';
        }
        return plain && !first ? name : "`" + name.replace("`", "``") + "`";
    }

    /** A value as a message shows it. */
    public static String brief(Object value) {
        return shorten(literal(value));
    }

    /** Cuts text to a length that a message can hold. */
    public static String shorten(String text) {
        return text.length() <= BRIEF ? text : text.substring(0, BRIEF) + "...";
    }

    private static String literal(@Nullable Object value) {
        if (value instanceof BigDecimal number) {
            int exponent = number.precision() - 1 - number.scale();
            return exponent >= -20 && exponent <= 40
                    ? number.toPlainString()
                    : number.scaleByPowerOfTen(-exponent).toPlainString() + "E" + exponent;
        } else if (value instanceof String text) {
            return "'" + text.replace("'", "''") + "'";
        } else if (value instanceof byte[] bytes) {
            return "X'" + HexFormat.of().withUpperCase().formatHex(bytes) + "'";
        } else if (value instanceof LocalDate date) {
            return "DATE '" + date + "'";
        } else if (value instanceof LocalTime time) {
            return "TIME '" + DateTimeFormatter.ISO_LOCAL_TIME.format(time) + "'";
        } else if (value instanceof LocalDateTime time) {
            return "TIMESTAMP '" + time.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time) + "'";
        } else if (value instanceof Double infinite) {
            return "DOUBLE '" + infinite + "'";
        }
        return String.valueOf(value).toUpperCase(Locale.ROOT);
    }

    private void write(Expression expression) {
        if (expression instanceof Expression.Junction junction) {
            String separator = "";
            for (Expression term : junction.terms()) {
                out.append(separator);
                if (term instanceof Expression.Junction) {
                    enclose(term);
                } else {
                    write(term);
                }
                separator = junction.all() ? " AND " : " OR ";
            }
        } else if (expression instanceof Expression.Not not) {
            if (!writeNegatable(not.term(), "NOT ")) {
                out.append("NOT ");
                enclose(not.term());
            }
        } else if (!writeNegatable(expression, "")) {
            out.append(test(expression));
        }
    }

    /** Writes the forms that have a place for NOT inside them, and says whether this is one. */
    private boolean writeNegatable(Expression expression, String not) {
        if (expression instanceof Expression.IsNull test) {
            out.append(name(test.column())).append(" IS ").append(not).append("NULL");
        } else if (expression instanceof Expression.In in) {
            out.append(name(in.column())).append(' ').append(not).append("IN ");
            out.append(in.values().stream().map(SqlText::literal).collect(Collectors.joining(", ", "(", ")")));
        } else if (expression instanceof Expression.IsTrue test) {
            boolean negated = test.term() instanceof Expression.Not;
            enclose(negated ? Expression.not(test.term()) : test.term());
            out.append(" IS ").append(not).append(negated ? "FALSE" : "TRUE");
        } else {
            return false;
        }
        return true;
    }

    private void enclose(Expression expression) {
        out.append('(');
        write(expression);
        out.append(')');
    }

    private static String test(Expression expression) {
        if (expression instanceof Expression.Compare test) {
            return name(test.column()) + " " + test.operator() + " " + literal(test.value());
        } else if (expression instanceof Expression.CompareColumns test) {
            return name(test.left()) + " " + test.operator() + " " + name(test.right());
        } else if (expression instanceof Expression.IsNan test) {
            return "IS_NAN(" + name(test.column()) + ")";
        } else if (expression instanceof Expression.Contains test) {
            return "ARRAY_CONTAINS(" + name(test.column()) + ", " + literal(test.value()) + ")";
        } else if (expression instanceof Expression.HashSplit test) {
            return "HASH_SPLIT(" + name(test.column()) + ", " + literal(Literals.of(test.low())) + ", "
                    + literal(Literals.of(test.high())) + ")";
        }
        return literal(((Expression.Constant) expression).value());
    }
}
