package io.millrace.tensors.internal.sql;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts filter text into tokens, one at a time. */
final class Lexer {
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?");
    private static final List<String> PAIRS = List.of("<>", "<=", ">=", "!=", "==");
    private static final char BYTE_ORDER_MARK = 0xFEFF;

    private final String sql;
    private final Matcher number;
    private int at;

    Lexer(String sql) {
        this.sql = sql;
        number = NUMBER.matcher(sql);
    }

    Token next() {
        while (isSpace(peek(at))) {
            at++;
        }
        int start = at;
        int first = peek(at);
        if (first < 0) {
            return new Token(Token.Kind.END, "", start, at);
        } else if (first == '\'') {
            return new Token(Token.Kind.STRING, quoted(), start, at);
        } else if (startsName(first)) {
            return name();
        } else if (number.region(at, sql.length()).lookingAt()) {
            at = number.end();
            if (continuesName(peek(at))) {
                throw SyntaxErrors.at(
                        sql, start, "Expected a number. A name that starts with a digit goes in backticks");
            }
            return new Token(Token.Kind.NUMBER, number.group(), start, at);
        }
        at += PAIRS.stream().anyMatch(pair -> sql.startsWith(pair, start)) ? 2 : Character.charCount(first);
        return new Token(Token.Kind.SYMBOL, sql.substring(start, at), start, at);
    }

    private Token name() {
        int start = at;
        boolean word = !isNameQuote(peek(at));
        StringBuilder name = new StringBuilder(part());
        while (peek(at) == '.' && startsName(peek(at + 1))) {
            at++;
            word = false;
            name.append('.').append(part());
        }
        return new Token(word ? Token.Kind.WORD : Token.Kind.NAME, name.toString(), start, at);
    }

    private String part() {
        if (isNameQuote(peek(at))) {
            return quoted();
        }
        int start = at;
        while (continuesName(peek(at))) {
            at += Character.charCount(peek(at));
        }
        return sql.substring(start, at);
    }

    /** Reads up to the closing quote. A doubled quote stands for one. */
    private String quoted() {
        int start = at;
        char quote = sql.charAt(at++);
        StringBuilder text = new StringBuilder();
        while (true) {
            int end = sql.indexOf(quote, at);
            if (end < 0) {
                throw SyntaxErrors.at(
                        sql, start, "Expected a closing " + quote + " for this one. Inside quotes, write it twice");
            }
            text.append(sql, at, end);
            at = end + 1;
            if (peek(at) != quote) {
                return text.toString();
            }
            text.append(sql.charAt(at++));
        }
    }

    private int peek(int index) {
        return index < sql.length() ? sql.codePointAt(index) : -1;
    }

    /** Pasted text brings no-break spaces along, and a file's text may bring a byte order mark. */
    private static boolean isSpace(int c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == BYTE_ORDER_MARK;
    }

    private static boolean isNameQuote(int c) {
        return c == '`' || c == '"';
    }

    private static boolean startsName(int c) {
        return c == '_' || Character.isLetter(c) || isNameQuote(c);
    }

    private static boolean continuesName(int c) {
        return c >= 0 && Character.isUnicodeIdentifierPart(c) && !Character.isIdentifierIgnorable(c);
    }
}
