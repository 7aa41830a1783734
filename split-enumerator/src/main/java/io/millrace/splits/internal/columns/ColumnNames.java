package io.millrace.splits.internal.columns;

import io.millrace.serializers.DatasetException;
import io.millrace.tensors.internal.text.Spelling;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Finds the columns that a user means by a name or a regular expression. */
final class ColumnNames {
    private ColumnNames() {}

    /**
     * The chosen columns, each once and in the order chosen.
     *
     * @param choices each a column's or a struct field's exact name, or else a regular expression that must match
     *     whole names; none means all columns
     */
    static List<String> choose(MergedColumns known, String dataset, List<String> choices) {
        Set<String> chosen = new LinkedHashSet<>(choices.isEmpty() ? known.columnNames() : List.of());
        for (String choice : choices) {
            List<String> matches = known.contains(choice) ? List.of(choice) : matching(choice, known.columnNames());
            if (matches.isEmpty()) {
                matches = matching(choice, known.fieldNames());
            }
            if (matches.isEmpty()) {
                throw new DatasetException(dataset + " has no column that is named or matches '" + choice + "'. "
                        + suggest(known, choice));
            }
            chosen.addAll(matches);
        }
        return List.copyOf(chosen);
    }

    static String suggest(MergedColumns known, String wrong) {
        return Spelling.suggest(
                wrong,
                Stream.concat(known.columnNames().stream(), known.fieldNames().stream())
                        .toList());
    }

    /** Gives each column its value of an option that is set by name or by pattern. A name comes before a pattern. */
    static <V> Map<String, V> assign(String option, Map<String, V> values, List<String> names) {
        Map<String, V> assigned = new HashMap<>();
        values.forEach((choice, value) -> {
            List<String> matches = names.contains(choice) ? List.of(choice) : matching(choice, names);
            if (matches.isEmpty()) {
                throw new DatasetException("The option " + option + " is set for '" + choice
                        + "', which is not among the columns read. " + Spelling.suggest(choice, names));
            }
            for (String name : matches) {
                if ((name.equals(choice) || !values.containsKey(name))
                        && !value.equals(assigned.computeIfAbsent(name, key -> value))) {
                    throw new DatasetException("The option " + option + " is set for column '" + name + "' by '"
                            + choice + "', and otherwise by another pattern.");
                }
            }
        });
        return assigned;
    }

    static List<String> matching(String expression, List<String> names) {
        try {
            return names.stream()
                    .filter(Pattern.compile(expression).asMatchPredicate())
                    .toList();
        } catch (PatternSyntaxException e) {
            // It was meant as a name, then, and the caller will offer the nearest.
            return List.of();
        }
    }
}
