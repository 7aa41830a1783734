package io.millrace.tensors.internal.text;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Helps a user who named something that does not exist. */
public final class Spelling {
    private static final int MOST_LISTED = 20;

    private Spelling() {}

    /** A sentence that offers the nearest name or, if none is near, lists the choices. */
    public static String suggest(String wrong, List<String> names) {
        String nearest = null;
        int least = Math.max(2, wrong.length() / 3) + 1;
        for (String name : names) {
            int distance = distance(wrong.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
            if (distance < least && distance < wrong.length()) {
                least = distance;
                nearest = name;
            }
        }
        if (nearest != null) {
            return "Did you mean '" + nearest + "'?";
        }
        int listed = Math.min(names.size(), MOST_LISTED);
        String more = listed < names.size() ? " and " + (names.size() - listed) + " more" : "";
        return "The choices are: " + String.join(", ", names.subList(0, listed)) + more + ".";
    }

    /** The Levenshtein distance. */
    private static int distance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
