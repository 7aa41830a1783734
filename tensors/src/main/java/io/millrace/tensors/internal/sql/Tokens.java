package io.millrace.tensors.internal.sql;

import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** The parser's place in the text. It reads the smallest parts: keywords, names and values. */
final class Tokens {
    private final String sql;
    private final Lexer lexer;
    private Token current;
    private Token following;

    Tokens(String sql) {
        this.sql = sql;
        lexer = new Lexer(sql);
        current = lexer.next();
        following = lexer.next();
    }

    Token current() {
        return current;
    }

    Token take() {
        Token taken = current;
        current = following;
        following = lexer.next();
        return taken;
    }

    /** Takes the keyword or symbol if it is next. */
    boolean accept(String key) {
        boolean found = current.key().equals(key);
        if (found) {
            take();
        }
        return found;
    }

    void expect(String key, String expected) {
        if (!accept(key)) {
            throw expected(expected);
        }
    }

    boolean atCall() {
        return current.kind() == Token.Kind.WORD
                && current.isName()
                && following.key().equals("(");
    }

    boolean atColumn() {
        return current.isName() && !atTypedValue();
    }

    String column() {
        if (!atColumn()) {
            throw expected("a column");
        }
        return take().text();
    }

    /** A value as {@link Literals#of} gives it. */
    Object value(String expected) {
        Token first = current;
        if (atTypedValue()) {
            take();
            String text = take().text();
            return checked(first, () -> typed(first.key(), text));
        } else if (first.kind() == Token.Kind.STRING) {
            take();
            return checked(first, () -> Literals.of(first.text()));
        } else if (first.kind() == Token.Kind.NUMBER) {
            take();
            return checked(first, () -> number(first.text()));
        } else if (accept("TRUE") || accept("FALSE")) {
            return first.key().equals("TRUE");
        } else if (first.key().equals("NULL")) {
            throw error(first, "A comparison with NULL is never true. Write IS NULL or IS NOT NULL");
        }
        throw expected(expected);
    }

    /** Adds the place to the refusal of a step that does not know it. */
    <T> T checked(Token place, Supplier<T> step) {
        try {
            return step.get();
        } catch (IllegalArgumentException e) {
            throw error(place, String.valueOf(e.getMessage()));
        }
    }

    IllegalArgumentException expected(String expected) {
        return SyntaxErrors.expected(sql, current, expected);
    }

    IllegalArgumentException error(Token place, String problem) {
        return SyntaxErrors.at(sql, place.start(), problem);
    }

    private boolean atTypedValue() {
        return following.kind() == Token.Kind.STRING
                && List.of("DATE", "TIME", "TIMESTAMP", "DOUBLE", "X").contains(current.key());
    }

    private static Object typed(String type, String text) {
        return switch (type) {
            case "DATE" -> Times.date(text);
            case "TIME" -> Times.time(text);
            case "TIMESTAMP" -> Times.timestamp(text);
            case "DOUBLE" -> infinity(text);
            default -> binary(text);
        };
    }

    private static Double infinity(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "infinity" -> Double.POSITIVE_INFINITY;
            case "-infinity" -> Double.NEGATIVE_INFINITY;
            default ->
                throw new IllegalArgumentException(
                        "Expected 'Infinity' or '-Infinity' after DOUBLE. To find NaN, write IS_NAN(column)");
        };
    }

    private static byte[] binary(String text) {
        if (text.length() % 2 != 0 || !text.chars().allMatch(HexFormat::isHexDigit)) {
            throw new IllegalArgumentException("Expected pairs of hexadecimal digits, such as X'00FF'");
        }
        return HexFormat.of().parseHex(text);
    }

    private static Object number(String text) {
        // Reading a number takes time by the square of its length.
        if (text.length() > 2 * Literals.MAX_DIGITS) {
            throw new IllegalArgumentException(Literals.NUMBER_LIMITS);
        }
        try {
            return Literals.of(new BigDecimal(text));
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(Literals.NUMBER_LIMITS, e);
        }
    }
}
