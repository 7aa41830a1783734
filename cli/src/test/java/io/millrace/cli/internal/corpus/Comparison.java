package io.millrace.cli.internal.corpus;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Compares an export's output with what a case expects. */
final class Comparison {
    private Comparison() {}

    /** The first difference. */
    static Optional<String> difference(JsonNode spec, List<JsonNode> expected, Output output) {
        List<JsonNode> rows = new ArrayList<>(output.rows());
        if (rows.size() != expected.size()) {
            return Optional.of(rows.size() + " rows, expected " + expected.size());
        } else if (!rows.isEmpty() && !columns(rows.get(0)).equals(columns(expected.get(0)))) {
            return Optional.of("the columns " + columns(rows.get(0)) + ", expected " + columns(expected.get(0)));
        }
        if (spec.has("sort_by")) {
            rows.sort(Comparator.comparing(row -> row.get(spec.get("sort_by").asText()), Comparison::order));
        }
        for (int row = 0; row < rows.size(); row++) {
            for (Map.Entry<String, JsonNode> cell : expected.get(row).properties()) {
                JsonNode found = rows.get(row).get(cell.getKey());
                if (!same(found, cell.getValue(), spec.path("mean_error").path(cell.getKey()))) {
                    return Optional.of("row %d, column %s: %.200s, expected %.200s"
                            .formatted(row, cell.getKey(), found, cell.getValue()));
                }
            }
        }
        for (Map.Entry<String, JsonNode> type : spec.path("element_types").properties()) {
            String found = output.elementTypes().get(type.getKey());
            if (!type.getValue().asText().equals(found)) {
                return Optional.of("column " + type.getKey() + " holds " + found + ", expected " + type.getValue());
            }
        }
        return Optional.empty();
    }

    private static Set<String> columns(JsonNode row) {
        Set<String> names = new TreeSet<>();
        row.fieldNames().forEachRemaining(names::add);
        return names;
    }

    private static int order(JsonNode a, JsonNode b) {
        return a.isNumber() ? exact(a).compareTo(exact(b)) : a.asText().compareTo(b.asText());
    }

    private static boolean same(JsonNode found, JsonNode expected, JsonNode meanError) {
        if (meanError.isMissingNode()) {
            return found.equals((a, b) -> sameValue(a, b) ? 0 : 1, expected);
        }
        DoubleSummaryStatistics errors = new DoubleSummaryStatistics();
        boolean sameShape = found.equals(
                (a, b) -> {
                    if (!a.isNumber() || !b.isNumber()) {
                        return a.equals(b) ? 0 : 1;
                    }
                    errors.accept(Math.abs(a.asDouble() - b.asDouble()));
                    return 0;
                },
                expected);
        return sameShape && errors.getAverage() <= meanError.asDouble();
    }

    private static boolean sameValue(JsonNode a, JsonNode b) {
        return a.equals(b) || (a.isNumber() && b.isNumber() && order(a, b) == 0);
    }

    private static BigDecimal exact(JsonNode number) {
        return number.isDouble() ? new BigDecimal(number.doubleValue()) : number.decimalValue();
    }
}
