package io.millrace.feed.internal.request;

import io.millrace.tensors.internal.text.Spelling;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.description.HtmlFormatter;

/** Reads a trainer's keyword arguments as the options that they are named after, with underscores for dashes. */
public final class RequestOptions {
    private RequestOptions() {}

    /** Each member is text, a list of texts, or a map of them. */
    public static Configuration parse(Request given, List<ConfigOption<?>> known) {
        Map<String, ConfigOption<?>> byName = new LinkedHashMap<>();
        known.forEach(option -> byName.put(option.key().replace('-', '_'), option));
        Configuration options = new Configuration();
        for (String name : given.members().keySet()) {
            ConfigOption<?> option = byName.get(name);
            if (option == null) {
                throw new IllegalArgumentException(
                        "There is no option '" + name + "'. " + Spelling.suggest(name, List.copyOf(byName.keySet())));
            }
            set(options, option, given, name);
        }
        return options;
    }

    /** The options that are set, as {@link #parse} takes them. */
    public static Request format(Configuration options, List<ConfigOption<?>> known) {
        Map<String, Object> members = new LinkedHashMap<>();
        for (ConfigOption<?> option : known) {
            options.getOptional(option)
                    .ifPresent(value -> members.put(option.key().replace('-', '_'), textOf(value)));
        }
        return new Request(members);
    }

    private static Object textOf(Object value) {
        if (value instanceof Map<?, ?> entries) {
            Map<String, Object> members = new LinkedHashMap<>();
            entries.forEach((column, text) -> members.put(column.toString(), text));
            return new Request(members);
        }
        return value instanceof List ? value : value.toString();
    }

    @SuppressWarnings("unchecked")
    private static void set(Configuration options, ConfigOption<?> option, Request given, String name) {
        Object value = given.get(name, Object.class);
        if (option.defaultValue() instanceof Map) {
            require(value instanceof Request, name + " takes a dict by column.");
            options.set(
                    (ConfigOption<Map<String, String>>) option,
                    given.object(name).texts());
        } else if (option.defaultValue() instanceof List) {
            require(!(value instanceof Request), name + " takes a list.");
            options.set(
                    (ConfigOption<List<String>>) option,
                    value instanceof String one ? List.of(one) : given.list(name, String.class));
        } else {
            require(value instanceof String, name + " takes a single value.");
            options.setString(option.key(), given.text(name));
            try {
                options.get(option);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        name + " cannot be '" + value + "'." + choices(option) + " "
                                + new HtmlFormatter().format(option.description()),
                        e);
            }
        }
    }

    private static String choices(ConfigOption<?> option) {
        return option.defaultValue() instanceof Enum<?> standard
                ? " It is one of "
                        + Arrays.toString(standard.getDeclaringClass().getEnumConstants())
                                .toLowerCase(Locale.ROOT) + "."
                : "";
    }

    private static void require(boolean holds, String message) {
        if (!holds) {
            throw new IllegalArgumentException(message);
        }
    }
}
