package io.millrace.splits.internal.plan;

import static java.util.Objects.requireNonNull;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.internal.schema.FileSchema;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.shapes.Shapes;
import io.millrace.tensors.internal.text.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Turns a user's choice of columns and shapes into a schema. */
public final class ColumnSelection {
    private ColumnSelection() {}

    /**
     * The schema that a file gives.
     *
     * @param choices each a column's or a struct field's exact name, or else a regular expression that must match
     *     whole names; none means all columns
     * @param shapes declared shapes, by exact name or by regular expression over the chosen columns
     */
    public static TensorSchema resolve(
            FileSchema file, String fileName, List<String> choices, Map<String, List<Integer>> shapes) {
        Map<String, ColumnType> stored = new LinkedHashMap<>();
        for (String name : choices.isEmpty() ? file.columnNames() : choose(file, fileName, choices)) {
            stored.put(name, requireNonNull(file.find(name)).type());
        }
        Map<String, ColumnType> types = new LinkedHashMap<>(stored);
        List<String> names = List.copyOf(stored.keySet());
        shapes.forEach((choice, shape) -> {
            List<String> matches = stored.containsKey(choice) ? List.of(choice) : matching(choice, names);
            if (matches.isEmpty()) {
                throw new DatasetException(
                        "A shape is declared for '" + choice + "', which is not among the columns read from " + fileName
                                + ". " + Spelling.suggest(choice, names));
            }
            for (String name : matches) {
                if (name.equals(choice) || !shapes.containsKey(name)) {
                    types.put(
                            name,
                            declare(
                                    fileName,
                                    name,
                                    requireNonNull(stored.get(name)),
                                    requireNonNull(types.get(name)),
                                    shape,
                                    name.equals(choice)));
                }
            }
        });
        return new TensorSchema(types.entrySet().stream()
                .map(e -> new TensorField(e.getKey(), e.getValue()))
                .toList());
    }

    private static ColumnType declare(
            String fileName, String name, ColumnType stored, ColumnType soFar, List<Integer> shape, boolean exact) {
        try {
            ColumnType declared = Shapes.declare(stored, shape);
            if (!exact && !soFar.equals(stored) && !soFar.equals(declared)) {
                throw new IllegalArgumentException("another pattern makes it " + soFar);
            }
            return declared;
        } catch (IllegalArgumentException e) {
            throw new DatasetException(
                    fileName + ": column '" + name + "' cannot have the shape " + Shapes.format(shape) + ": "
                            + e.getMessage() + ".",
                    e);
        }
    }

    private static List<String> choose(FileSchema file, String fileName, List<String> choices) {
        List<String> chosen = new ArrayList<>();
        for (String choice : choices) {
            List<String> matches = file.find(choice) != null ? List.of(choice) : matching(choice, file.columnNames());
            if (matches.isEmpty()) {
                matches = matching(choice, file.fieldNames());
            }
            if (matches.isEmpty()) {
                List<String> all = Stream.concat(file.columnNames().stream(), file.fieldNames().stream())
                        .toList();
                throw new DatasetException(fileName + " has no column that is named or matches '" + choice + "'. "
                        + Spelling.suggest(choice, all));
            }
            chosen.addAll(matches);
        }
        return chosen;
    }

    private static List<String> matching(String expression, List<String> names) {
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
