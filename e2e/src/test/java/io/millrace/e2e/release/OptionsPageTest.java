package io.millrace.e2e.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sink.TensorSinkBuilder;
import io.millrace.sink.internal.WriteOptions;
import io.millrace.source.TensorSourceBuilder;
import io.millrace.source.internal.ReadOptions;
import io.millrace.source.internal.live.LiveOptions;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.description.HtmlFormatter;
import org.junit.jupiter.api.Test;

/** Holds the tables of docs/options.md to the options' declarations. {@code -Dmillrace.update} rewrites them. */
class OptionsPageTest {
    private static final Path PAGE = Path.of("..", "docs", "options.md");
    private static final String HEADER = "| Option | Java | Default | Meaning |\n|---|---|---|---|\n";
    private static final Pattern TABLE = Pattern.compile(Pattern.quote(HEADER) + "(\\|.*\n)*");

    /** The builders' methods that set several options, or set one by their name. All others are named as their option. */
    private static final Map<String, String> METHODS = Map.of(
            "seed", "shuffle",
            "window-.*", "windows",
            "watch-interval", "watch",
            "watch-from", "watchFromNow",
            "event-time-delay", "eventTime");

    @Test
    void thePageSaysWhatTheCodeDeclares() throws IOException {
        Iterator<String> tables = List.of(
                        table(ReadOptions.ALL, TensorSourceBuilder.class),
                        table(LiveOptions.ALL, TensorSourceBuilder.class),
                        table(WriteOptions.ALL, TensorSinkBuilder.class))
                .iterator();
        String expected =
                TABLE.matcher(Files.readString(PAGE)).replaceAll(old -> Matcher.quoteReplacement(tables.next()));
        if (Boolean.getBoolean("millrace.update")) {
            Files.writeString(PAGE, expected);
        }
        assertThat(tables).isExhausted();
        assertThat(PAGE)
                .as("docs/options.md, which -Dmillrace.update=true rewrites")
                .content(UTF_8)
                .isEqualTo(expected);
    }

    private static String table(List<ConfigOption<?>> options, Class<?> builder) {
        return options.stream()
                .map(option -> "| `%s` | %s | %s | %s |\n"
                        .formatted(
                                option.key(),
                                method(option, builder),
                                standard(option.defaultValue()),
                                new HtmlFormatter().format(option.description())))
                .collect(Collectors.joining("", HEADER, ""));
    }

    private static String method(ConfigOption<?> option, Class<?> builder) {
        if (option == ReadOptions.PARALLELISM) {
            return "Flink's own";
        }
        String name = METHODS.entrySet().stream()
                .filter(entry -> option.key().matches(entry.getKey()))
                .map(Map.Entry::getValue)
                .findAny()
                .orElseGet(() -> Pattern.compile("-(.)")
                        .matcher(option.key())
                        .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT)));
        assertThat(Stream.of(builder.getMethods()).map(Method::getName))
                .as(option.key())
                .contains(name);
        return "`" + name + "`";
    }

    private static String standard(Object value) {
        if (value == null || value instanceof List || value instanceof Map) {
            return "";
        }
        String text = value instanceof Duration time ? time.toSeconds() + "s" : value.toString();
        return "`" + text.toLowerCase(Locale.ROOT).replace(" ", "") + "`";
    }
}
