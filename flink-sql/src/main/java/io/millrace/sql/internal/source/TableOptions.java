package io.millrace.sql.internal.source;

import static java.util.Objects.requireNonNull;

import io.millrace.sink.internal.WriteOptions;
import io.millrace.source.internal.ReadOptions;
import io.millrace.source.internal.StepOptions;
import io.millrace.source.internal.live.LiveOptions;
import io.millrace.tensors.LastBatch;
import io.millrace.tensors.internal.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.factories.FactoryUtil;

/**
 * A table's WITH clause. It may hold the options of reading and of writing, since one table serves for both.
 *
 * @param paths in the order of their options' numbers
 * @param values the other options
 */
public record TableOptions(List<String> paths, Configuration values) {
    /** No character separates paths, because a path may hold any. */
    public static final ConfigOption<String> PATH = ConfigOptions.key("path")
            .stringType()
            .noDefaultValue()
            .withDescription("A file, folder or glob. Further ones are path.2, path.3 and so on.");

    public static final List<ConfigOption<?>> OPTIONAL = Stream.of(
                    ReadOptions.ALL,
                    LiveOptions.WATCHING,
                    WriteOptions.ALL,
                    List.<ConfigOption<?>>of(
                            FactoryUtil.SOURCE_PARALLELISM,
                            FactoryUtil.SINK_PARALLELISM,
                            FactoryUtil.WATERMARK_EMIT_STRATEGY,
                            FactoryUtil.WATERMARK_ALIGNMENT_GROUP,
                            FactoryUtil.WATERMARK_ALIGNMENT_MAX_DRIFT,
                            FactoryUtil.WATERMARK_ALIGNMENT_UPDATE_INTERVAL,
                            FactoryUtil.SOURCE_IDLE_TIMEOUT))
            .flatMap(List::stream)
            .toList();

    /** Refuses an unknown option, and a value that cannot be parsed. */
    public static TableOptions parse(ResolvedCatalogTable table) {
        List<String> declared = table.getResolvedSchema().getColumnNames();
        Map<String, String> left = new TreeMap<>(table.getOptions());
        left.remove(FactoryUtil.CONNECTOR.key());
        left.remove(FactoryUtil.PROPERTY_VERSION.key());
        List<String> paths = new ArrayList<>();
        for (String key = PATH.key(); left.containsKey(key); key = PATH.key() + "." + (paths.size() + 1)) {
            paths.add(requireNonNull(left.remove(key)));
        }
        // The command line separates weights by commas, and Flink separates a list's items by semicolons.
        left.computeIfPresent(
                StepOptions.WEIGHTS.key(), (key, text) -> text.startsWith("[") ? text : text.replace(',', ';'));
        for (ConfigOption<?> names :
                List.of(ReadOptions.COLUMNS, WriteOptions.PARTITION_BY, WriteOptions.BLOOM_FILTERS)) {
            // A name or a pattern may hold a comma too, so commas separate only the names of declared columns.
            left.computeIfPresent(
                    names.key(),
                    (key, text) -> !declared.contains(text) && declared.containsAll(List.of(text.split(", *")))
                            ? text.replaceAll(", *", ";")
                            : text);
        }
        Configuration values = Configuration.fromMap(left);
        for (ConfigOption<?> option : OPTIONAL) {
            left.remove(option.key());
            if (values.get(option) instanceof Map) {
                mergeEntries(option, left, values);
            }
        }
        if (!left.isEmpty()) {
            throw unknown(left.keySet().iterator().next());
        } else if (paths.isEmpty()) {
            throw new ValidationException("The table needs the option 'path': a file, a folder or a glob.");
        }
        FactoryUtil.validateWatermarkOptions("millrace", values);
        return new TableOptions(List.copyOf(paths), values);
    }

    /** Flink would overlook {@code shape.x} where {@code shape} is set too, as it may be by the table under a hint. */
    @SuppressWarnings("unchecked")
    private static void mergeEntries(ConfigOption<?> option, Map<String, String> left, Configuration values) {
        ConfigOption<Map<String, String>> map = (ConfigOption<Map<String, String>>) option;
        String prefix = option.key() + ".";
        Map<String, String> entries = new TreeMap<>(values.get(map));
        for (String key : List.copyOf(left.keySet())) {
            if (key.startsWith(prefix)) {
                entries.put(key.substring(prefix.length()), left.remove(key));
            }
        }
        if (!entries.isEmpty()) {
            values.set(map, entries);
        }
    }

    private static ValidationException unknown(String key) {
        if (key.equals(FactoryUtil.FORMAT.key())) {
            return new ValidationException(
                    "There is no option 'format', since the files are always Parquet. Remove it.");
        } else if (key.startsWith(LiveOptions.EVENT_TIME.key())) {
            return new ValidationException("There is no option '" + key
                    + "'. Declare WATERMARK FOR the column, as in: WATERMARK FOR ts AS ts - INTERVAL '5' SECOND.");
        } else if (key.equals(LiveOptions.IDLE_TIMEOUT.key())) {
            return new ValidationException("There is no option '" + key + "'. A table has Flink's '"
                    + FactoryUtil.SOURCE_IDLE_TIMEOUT.key() + "'.");
        } else if (key.startsWith(PATH.key() + ".")) {
            return new ValidationException("There is no option '" + key
                    + "'. Paths are numbered without a gap: 'path', then 'path.2', 'path.3' and so on.");
        }
        String entry = key.contains(".") ? key.substring(key.indexOf('.')) : "";
        List<String> names = Stream.concat(Stream.of(PATH), OPTIONAL.stream())
                .map(option -> option.key() + (option.defaultValue() instanceof Map ? entry : ""))
                .toList();
        return new ValidationException("There is no option '" + key + "'. " + Spelling.suggest(key, names));
    }

    /** The same in a session, whose idle timeout counts unless the table has one. It refuses to watch in batch mode. */
    public TableOptions readIn(ReadableConfig session) {
        if (watches() && session.get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.BATCH) {
            throw new ValidationException("A table with '" + LiveOptions.WATCH_INTERVAL.key()
                    + "' never ends, so it cannot be read in batch mode. Set " + ExecutionOptions.RUNTIME_MODE.key()
                    + " to streaming. To use one table in both modes, give the option in a hint.");
        }
        Configuration all = new Configuration(values);
        if (!values.contains(FactoryUtil.SOURCE_IDLE_TIMEOUT)) {
            all.set(
                    FactoryUtil.SOURCE_IDLE_TIMEOUT,
                    session.get(ExecutionConfigOptions.TABLE_EXEC_SOURCE_IDLE_TIMEOUT));
        }
        return new TableOptions(paths, all);
    }

    boolean watches() {
        return LiveOptions.watches(values);
    }

    /** The values for a source that makes watermarks. Only a watch can be idle, and to Flink a timeout of 0 means none. */
    Configuration withIdleness() {
        Configuration all = new Configuration(values);
        values.getOptional(FactoryUtil.SOURCE_IDLE_TIMEOUT)
                .filter(timeout -> watches() && timeout.toMillis() > 0)
                .ifPresent(timeout -> all.set(LiveOptions.IDLE_TIMEOUT, timeout));
        return all;
    }

    /** The readers, if the table says how many. */
    Optional<Integer> parallelism() {
        return values.getOptional(FactoryUtil.SOURCE_PARALLELISM).or(() -> values.getOptional(ReadOptions.PARALLELISM));
    }

    /** Whether the order of the rows decides which rows there are. The columns and the filter then decide it too. */
    boolean selectsByOrder() {
        return values.contains(StepOptions.RANK)
                || values.get(StepOptions.START_STEP) > 0
                || values.contains(StepOptions.START_POSITION)
                || values.get(ReadOptions.LAST_BATCH) != LastBatch.KEEP
                || values.get(StepOptions.WEIGHTS).size() > 1
                || values.contains(StepOptions.WINDOW_LENGTH);
    }
}
