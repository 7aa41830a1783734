package io.millrace.source.internal;

import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.splits.internal.plan.ReadSpec;
import io.millrace.tensors.LastBatch;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.ReadableConfig;

/** Every read option, declared once: its name, its default and its help. The builder and the command line use these. */
public final class ReadOptions {
    public static final ConfigOption<List<String>> COLUMNS = ConfigOptions.key("columns")
            .stringType()
            .asList()
            .defaultValues()
            .withDescription("The columns to read: each an exact name, else a regular expression. All by default.");

    public static final ConfigOption<Map<String, String>> SHAPE = ConfigOptions.key("shape")
            .mapType()
            .defaultValue(Map.of())
            .withDescription("Reads a list column as tensors of a shape, such as 2x3 or ?x5.");

    public static final ConfigOption<Integer> EPOCHS = ConfigOptions.key("epochs")
            .intType()
            .defaultValue(1)
            .withDescription("The passes over the data, or -1 for endless ones.");

    public static final ConfigOption<Integer> BATCH_SIZE =
            ConfigOptions.key("batch-size").intType().defaultValue(512).withDescription("The rows in a batch.");

    public static final ConfigOption<LastBatch> LAST_BATCH = ConfigOptions.key("last-batch")
            .enumType(LastBatch.class)
            .defaultValue(LastBatch.KEEP)
            .withDescription("What becomes of an epoch's short last batch. Padding adds the boolean column _padding.");

    public static final ConfigOption<Boolean> SHUFFLE = ConfigOptions.key("shuffle")
            .booleanType()
            .defaultValue(false)
            .withDescription("Shuffles the row groups, and then the rows.");

    public static final ConfigOption<Boolean> SHUFFLE_ROW_GROUPS = ConfigOptions.key("shuffle-row-groups")
            .booleanType()
            .defaultValue(false)
            .withDescription("Shuffles only the row groups, anew in each epoch.");

    public static final ConfigOption<MemorySize> SHUFFLE_MEMORY = ConfigOptions.key("shuffle-memory")
            .memoryType()
            .defaultValue(MemorySize.ofMebiBytes(64))
            .withDescription("The rows that each subtask holds for shuffling, in bytes.");

    public static final ConfigOption<Long> SEED = ConfigOptions.key("seed")
            .longType()
            .defaultValue(0L)
            .withDescription("What the shuffled order is drawn from.");

    public static final ConfigOption<Integer> PARALLELISM = ConfigOptions.key("parallelism")
            .intType()
            .noDefaultValue()
            .withDescription(
                    "The readers that work at once. On the command line, one for each core by default, up to 8.");

    public static final ConfigOption<MemorySize> READER_MEMORY = ConfigOptions.key("reader-memory")
            .memoryType()
            .noDefaultValue()
            .withDescription(
                    "The most that one reader may hold in pages, dictionaries and rows. Half the heap by default.");

    public static final List<ConfigOption<?>> ALL = List.of(
            COLUMNS,
            SHAPE,
            EPOCHS,
            BATCH_SIZE,
            LAST_BATCH,
            SHUFFLE,
            SHUFFLE_ROW_GROUPS,
            SHUFFLE_MEMORY,
            SEED,
            PARALLELISM,
            READER_MEMORY);

    private ReadOptions() {}

    /** Refuses values that no job could run with. */
    public static void check(ReadableConfig options) {
        int epochs = options.get(EPOCHS);
        require(epochs >= 1 || epochs == ReadSpec.ENDLESS, EPOCHS, options, "at least 1, or -1 for endless epochs");
        require(options.get(BATCH_SIZE) >= 1, BATCH_SIZE, options, "at least 1");
        require(options.getOptional(PARALLELISM).orElse(1) >= 1, PARALLELISM, options, "at least 1");
        require(
                options.get(SHUFFLE_MEMORY).getKibiBytes() >= 1,
                SHUFFLE_MEMORY,
                options,
                "at least 1kb; a size needs its unit, as in 64mb");
        require(
                readerMemory(options) >= 1 << 20,
                READER_MEMORY,
                options,
                "at least 1mb; a size needs its unit, as in 512mb");
    }

    /** The limit of a reader in this JVM. */
    public static long readerMemory(ReadableConfig options) {
        return options.getOptional(READER_MEMORY).map(MemorySize::getBytes).orElseGet(ReaderMemory::defaultLimit);
    }

    private static void require(boolean legal, ConfigOption<?> option, ReadableConfig options, String rule) {
        if (!legal) {
            throw new IllegalArgumentException(
                    option.key() + " is " + options.get(option) + ", and must be " + rule + ".");
        }
    }
}
