package io.millrace.tensors.internal.sql;

import java.util.Locale;
import java.util.Set;

/** A piece of filter text, with any quotes taken off, and where it stands. */
record Token(Kind kind, String text, int start, int end) {
    /** DATE, TIME and the like are keywords only before a string, so columns of those names need no quotes. */
    private static final Set<String> RESERVED =
            Set.of("AND", "OR", "NOT", "IN", "IS", "BETWEEN", "NULL", "TRUE", "FALSE");

    enum Kind {
        /** A keyword, or a name that could be taken for one. */
        WORD,
        /** A name with quotes or dots. */
        NAME,
        STRING,
        NUMBER,
        SYMBOL,
        END
    }

    static boolean isReserved(String word) {
        return RESERVED.contains(upper(word));
    }

    /** The keyword or symbol that this would be; empty if it cannot be one. */
    String key() {
        return kind == Kind.WORD || kind == Kind.SYMBOL ? upper(text) : "";
    }

    boolean isName() {
        return kind == Kind.NAME || (kind == Kind.WORD && !isReserved(text));
    }

    /** Leaves other alphabets alone: the Turkish dotless i would become an I. */
    private static String upper(String word) {
        for (int i = 0; i < word.length(); i++) {
            if (word.charAt(i) >= 128) {
                return word;
            }
        }
        return word.toUpperCase(Locale.ROOT);
    }
}
