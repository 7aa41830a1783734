package io.millrace.source.internal.live;

import io.millrace.source.internal.ReadOptions;
import io.millrace.source.internal.StepOptions;
import java.time.Duration;
import java.util.List;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;

/** The options of watching and of event time. */
public final class LiveOptions {
    /** Where a watch begins. */
    public enum WatchFrom {
        BEGINNING,
        NOW
    }

    public static final ConfigOption<Duration> WATCH_INTERVAL = ConfigOptions.key("watch-interval")
            .durationType()
            .noDefaultValue()
            .withDescription("Goes on reading, and looks for new files or commits this often.");

    public static final ConfigOption<WatchFrom> WATCH_FROM = ConfigOptions.key("watch-from")
            .enumType(WatchFrom.class)
            .defaultValue(WatchFrom.BEGINNING)
            .withDescription("Whether a watch reads the files that are already there.");

    public static final ConfigOption<Boolean> SKIP_DELETED_FILES = ConfigOptions.key("skip-deleted-files")
            .booleanType()
            .defaultValue(false)
            .withDescription(
                    "Leaves out a watched file that is deleted or replaced before it is read, with a warning, in place of failing.");

    public static final ConfigOption<String> EVENT_TIME = ConfigOptions.key("event-time")
            .stringType()
            .noDefaultValue()
            .withDescription("The column that gives each row's event time.");

    public static final ConfigOption<Duration> EVENT_TIME_DELAY = ConfigOptions.key("event-time-delay")
            .durationType()
            .defaultValue(Duration.ZERO)
            .withDescription("How much older than the latest row so far the rows of a new file may be.");

    public static final ConfigOption<Duration> IDLE_TIMEOUT = ConfigOptions.key("idle-timeout")
            .durationType()
            .noDefaultValue()
            .withDescription(
                    "After so long without a file, the source stops holding back the watermarks of other sources.");

    /** Those that do not concern event time, for which SQL has a clause of its own. */
    public static final List<ConfigOption<?>> WATCHING = List.of(WATCH_INTERVAL, WATCH_FROM, SKIP_DELETED_FILES);

    public static final List<ConfigOption<?>> ALL =
            List.of(WATCH_INTERVAL, WATCH_FROM, SKIP_DELETED_FILES, EVENT_TIME, EVENT_TIME_DELAY, IDLE_TIMEOUT);

    private static final Duration LONGEST = Duration.ofDays(365_000);

    private LiveOptions() {}

    public static boolean watches(ReadableConfig options) {
        return options.getOptional(WATCH_INTERVAL).isPresent();
    }

    /** Whether rows are read once and in any order that suits, which both watching and watermarks need. */
    public static boolean allowsEventTime(ReadableConfig options) {
        return !StepOptions.needSteps(options)
                && options.get(ReadOptions.EPOCHS) == 1
                && !options.get(ReadOptions.SHUFFLE_ROW_GROUPS);
    }

    /** Refuses values that no job could run with. */
    public static void check(ReadableConfig options) {
        checkRange(options, WATCH_INTERVAL, 1);
        checkRange(options, EVENT_TIME_DELAY, 0);
        checkRange(options, IDLE_TIMEOUT, 0);
        checkNeeds(options, WATCH_FROM, WATCH_INTERVAL);
        checkNeeds(options, SKIP_DELETED_FILES, WATCH_INTERVAL);
        checkNeeds(options, IDLE_TIMEOUT, WATCH_INTERVAL);
        checkNeeds(options, IDLE_TIMEOUT, EVENT_TIME);
        if (watches(options) && !allowsEventTime(options)) {
            throw new IllegalArgumentException(
                    "A watched dataset has no end, so it cannot have epochs, a planned shuffle,"
                            + " shuffled row groups, a batch-size, ranks or windows. Shuffle and batch it with TensorStream.");
        } else if (options.getOptional(EVENT_TIME).isPresent() && !allowsEventTime(options)) {
            throw new IllegalArgumentException(
                    "With event time, rows are read once and earliest first, so there can be no epochs,"
                            + " planned shuffle, shuffled row groups, batch-size, ranks or windows. Shuffle and batch with TensorStream.");
        }
    }

    private static void checkRange(ReadableConfig options, ConfigOption<Duration> option, int leastMillis) {
        Duration value = options.getOptional(option).orElse(LONGEST);
        if (value.compareTo(Duration.ofMillis(leastMillis)) < 0 || value.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(
                    option.key() + " is " + value + ", and must be from " + leastMillis + " ms to 1,000 years.");
        }
    }

    private static void checkNeeds(ReadableConfig options, ConfigOption<?> option, ConfigOption<?> needed) {
        if (options.getOptional(option).isPresent()
                && options.getOptional(needed).isEmpty()) {
            throw new IllegalArgumentException(option.key() + " is set, so also set " + needed.key() + ".");
        }
    }
}
