package io.millrace.feed.internal.request;

import static java.util.Objects.requireNonNull;

import io.millrace.tensors.ScalarType;
import io.millrace.tensors.internal.transform.Cast;
import io.millrace.tensors.internal.transform.FillNulls;
import io.millrace.tensors.internal.transform.Hash;
import io.millrace.tensors.internal.transform.Lookup;
import io.millrace.tensors.internal.transform.Pack;
import io.millrace.tensors.internal.transform.Pad;
import io.millrace.tensors.internal.transform.SelectColumns;
import io.millrace.tensors.internal.transform.Stack;
import io.millrace.tensors.internal.transform.Transform;
import io.millrace.tensors.internal.transform.WordTable;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the built-in transforms as {@code millrace.transforms} describes them in Python. */
final class RequestTransforms {
    private RequestTransforms() {}

    static Transform transform(Request step) {
        List<String> columns = step.list("columns", String.class);
        return switch (step.text("kind")) {
            case "select" -> new SelectColumns(columns);
            case "cast" -> new Cast(type(step), columns);
            case "stack" -> new Stack(step.text("name"), type(step), columns);
            case "fill_nulls" -> new FillNulls(requireNonNull(value(step, "value"), "value"), columns);
            case "hash" -> new Hash(step.integer("buckets"), columns);
            case "lookup" ->
                new Lookup(
                        words(step),
                        step.has("unknown_id") ? WordTable.checkId(step.integer("unknown_id")) : WordTable.ABSENT,
                        columns);
            case "pad" -> new Pad(padding(step), columns);
            default -> throw new IllegalArgumentException("There is no transform '" + step.text("kind") + "'.");
        };
    }

    static Pack pack(Request step) {
        Request given = step.object("column_values");
        Map<String, Serializable> values = new HashMap<>();
        given.members().keySet().forEach(column -> values.put(column, requireNonNull(value(given, column))));
        return new Pack(
                new Pack.Rule(
                        step.integer("length"),
                        step.flag("keep_whole"),
                        step.flag("truncate"),
                        value(step, "value"),
                        values),
                step.list("columns", String.class));
    }

    private static Pad.Rule padding(Request step) {
        return new Pad.Rule(
                step.has("length") ? step.integer("length") : Pad.UNLIMITED,
                step.flag("fixed"),
                step.flag("left"),
                step.has("truncate")
                        ? Pad.Truncation.valueOf(step.text("truncate").toUpperCase(Locale.ROOT))
                        : Pad.Truncation.NONE,
                value(step, "value"));
    }

    private static WordTable words(Request step) {
        if (step.has("words")) {
            return WordTable.of(step.list("words", String.class));
        }
        Request given = step.object("ids");
        Map<String, Integer> ids = new LinkedHashMap<>();
        given.members().keySet().forEach(word -> ids.put(word, given.integer(word)));
        return WordTable.of(ids);
    }

    private static ScalarType type(Request step) {
        String name = step.text("type");
        return Arrays.stream(ScalarType.values())
                .filter(type -> type.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        step.text("kind") + " takes a type of numbers or booleans, not " + name + "."));
    }

    /** What JSON has no literal for comes as its kind and its text. */
    private static @Nullable Serializable value(Request step, String name) {
        if (!step.has(name)) {
            return null;
        } else if (!(step.get(name, Object.class) instanceof Request tagged)) {
            return step.get(name, Serializable.class);
        } else {
            String text = tagged.text("text");
            return switch (tagged.text("kind")) {
                case "float" -> Double.valueOf(text);
                case "decimal" -> new BigDecimal(text);
                case "bytes" -> HexFormat.of().parseHex(text);
                case "date" -> LocalDate.parse(text);
                case "time" -> LocalTime.parse(text);
                case "datetime" -> LocalDateTime.parse(text);
                case "instant" -> Instant.parse(text);
                default ->
                    throw new IllegalArgumentException("There is no kind of value '" + tagged.text("kind") + "'.");
            };
        }
    }
}
