package io.millrace.tensors.internal.sql;

/** Words the refusals of filter text: what is wrong, and the place with a mark under it. */
final class SyntaxErrors {
    private static final int CONTEXT = 40;

    private SyntaxErrors() {}

    static IllegalArgumentException expected(String sql, Token found, String expected) {
        String shown = found.kind() == Token.Kind.END
                ? "the end"
                : printable(SqlText.shorten(sql.substring(found.start(), found.end())));
        return at(sql, found.start(), "Expected " + expected + " but found " + shown + advice(found));
    }

    static IllegalArgumentException at(String sql, int position, String problem) {
        int from = Math.max(0, position - CONTEXT);
        int to = position + Math.min(sql.length() - position, CONTEXT);
        String before = (from > 0 ? "..." : "") + sql.substring(from, position);
        String after = sql.substring(position, to) + (to < sql.length() ? "..." : "");
        return new IllegalArgumentException("Cannot read the filter at character " + (position + 1) + ". " + problem
                + ".\n  " + printable(before + after) + "\n  " + " ".repeat(before.length()) + "^");
    }

    /** For the habits of other languages, and for what word processors do to text. */
    private static String advice(Token found) {
        if (found.kind() == Token.Kind.NUMBER && found.text().startsWith("-")) {
            return ". There is no arithmetic, and a date goes in quotes: '2026-01-31'";
        }
        return switch (found.key()) {
            case "&", "|", "!", "~" -> ". Write AND, OR and NOT as words";
            case "‘", "’", "“", "”", "„" -> ". Use straight quotes: 'text' and `name`";
            case "−", "–", "—" -> ". Use a plain hyphen as the minus sign";
            case "≤", "≥", "≠" -> ". Write <=, >= or <>";
            case "+", "-", "*", "/", "%" -> ". There is no arithmetic, and a name with such signs goes in backticks";
            case "[", "{" -> ". A list goes in parentheses, and a name with such signs in backticks";
            default -> "";
        };
    }

    private static String printable(String text) {
        return text.replaceAll("\\p{Cc}", " ");
    }
}
