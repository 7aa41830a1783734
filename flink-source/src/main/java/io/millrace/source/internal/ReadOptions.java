package io.millrace.source.internal;

import io.millrace.serializers.internal.cache.FileOpener;
import io.millrace.serializers.internal.io.ReadCounters;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.source.internal.live.LiveOptions;
import io.millrace.splits.internal.plan.ReadSpec;
import io.millrace.tensors.LastBatch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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

    public static final ConfigOption<String> WHERE = ConfigOptions.key("where")
            .stringType()
            .noDefaultValue()
            .withDescription("Keeps only the rows for which a SQL condition is true.");

    public static final ConfigOption<Map<String, String>> DECODE = ConfigOptions.key("decode")
            .mapType()
            .defaultValue(Map.of())
            .withDescription(
                    "Decodes a binary column's cells: image, image:gray, image:rgba, npy, npz, or a codec of your own. bytes leaves them as stored.");

    public static final ConfigOption<Map<String, String>> RESIZE = ConfigOptions.key("resize")
            .mapType()
            .defaultValue(Map.of())
            .withDescription("Brings a column's decoded images to one height and width, such as 224x224.");

    public static final ConfigOption<Long> TABLE_VERSION = ConfigOptions.key("table-version")
            .longType()
            .noDefaultValue()
            .withDescription("The version of a Delta table to read. The latest by default.");

    public static final ConfigOption<Boolean> MERGE_ALL_SCHEMAS = ConfigOptions.key("merge-all-schemas")
            .booleanType()
            .defaultValue(false)
            .withDescription(
                    "Takes the schema from every file, also beyond 1,000 and in partitions that the filter rules out. Reading then waits for every footer.");

    public static final ConfigOption<Boolean> SKIP_DAMAGED_FILES = ConfigOptions.key("skip-damaged-files")
            .booleanType()
            .defaultValue(false)
            .withDescription("Leaves out damaged files and row groups, with a warning for each, in place of failing.");

    public static final ConfigOption<Boolean> IGNORE_STATISTICS = ConfigOptions.key("ignore-statistics")
            .booleanType()
            .defaultValue(false)
            .withDescription("Applies the filter to every row group and page, for files whose statistics are wrong.");

    public static final ConfigOption<Integer> EPOCHS = ConfigOptions.key("epochs")
            .intType()
            .defaultValue(1)
            .withDescription("The passes over the data, or -1 for endless ones.");

    public static final ConfigOption<Integer> BATCH_SIZE = ConfigOptions.key("batch-size")
            .intType()
            .defaultValue(512)
            .withDescription("The rows in one rank's batch.");

    public static final ConfigOption<LastBatch> LAST_BATCH = ConfigOptions.key("last-batch")
            .enumType(LastBatch.class)
            .defaultValue(LastBatch.KEEP)
            .withDescription("What becomes of an epoch's short last batch. Padding adds the boolean column _padding.");

    public static final ConfigOption<Boolean> SHUFFLE = ConfigOptions.key("shuffle")
            .booleanType()
            .defaultValue(false)
            .withDescription(
                    "Shuffles the rows, in an order that is the same at any parallelism, world size and batch size.");

    public static final ConfigOption<Boolean> SHUFFLE_ROW_GROUPS = ConfigOptions.key("shuffle-row-groups")
            .booleanType()
            .defaultValue(false)
            .withDescription("Shuffles only the row groups, anew in each epoch.");

    public static final ConfigOption<MemorySize> SHUFFLE_MEMORY = ConfigOptions.key("shuffle-memory")
            .memoryType()
            .defaultValue(MemorySize.ofMebiBytes(64))
            .withDescription("The rows that are shuffled together, in bytes. The order depends on it.");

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

    public static final ConfigOption<MemorySize> READ_AHEAD = ConfigOptions.key("read-ahead")
            .memoryType()
            .noDefaultValue()
            .withDescription(
                    "The memory in which one reader fetches remote files ahead of its decoder, or 0 for none. By default an eighth of reader-memory, up to 128mb.");

    public static final ConfigOption<MemorySize> MAX_CELL_SIZE = ConfigOptions.key("max-cell-size")
            .memoryType()
            .defaultValue(new MemorySize(ReaderMemory.DEFAULT_CELL_LIMIT))
            .withDescription("The most that one decoded image, NumPy array or sparse vector may take.");

    public static final ConfigOption<String> CACHE_DIR = ConfigOptions.key("cache-dir")
            .stringType()
            .noDefaultValue()
            .withDescription(
                    "A folder on each reader's machine that keeps what is read from remote files. None by default.");

    public static final ConfigOption<MemorySize> CACHE_SIZE = ConfigOptions.key("cache-size")
            .memoryType()
            .defaultValue(MemorySize.ofMebiBytes(10 << 10))
            .withDescription("The most that the cache's folder may hold, for all readers together.");

    public static final List<ConfigOption<?>> ALL = Stream.of(
                    List.<ConfigOption<?>>of(
                            COLUMNS,
                            WHERE,
                            SHAPE,
                            DECODE,
                            RESIZE,
                            TABLE_VERSION,
                            EPOCHS,
                            BATCH_SIZE,
                            LAST_BATCH,
                            SHUFFLE,
                            SHUFFLE_ROW_GROUPS,
                            SHUFFLE_MEMORY,
                            SEED),
                    StepOptions.ALL,
                    List.<ConfigOption<?>>of(
                            PARALLELISM,
                            CACHE_DIR,
                            CACHE_SIZE,
                            READER_MEMORY,
                            READ_AHEAD,
                            MAX_CELL_SIZE,
                            MERGE_ALL_SCHEMAS,
                            SKIP_DAMAGED_FILES,
                            IGNORE_STATISTICS))
            .flatMap(List::stream)
            .toList();

    private static final long MOST_DEFAULT_READ_AHEAD = 128 << 20;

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
        require(
                options.get(MAX_CELL_SIZE).getKibiBytes() >= 1,
                MAX_CELL_SIZE,
                options,
                "at least 1kb; a size needs its unit, as in 256mb");
        require(
                options.getOptional(READ_AHEAD)
                        .map(size -> size.getBytes() == 0 || size.getMebiBytes() >= 1)
                        .orElse(true),
                READ_AHEAD,
                options,
                "0 or at least 1mb; a size needs its unit, as in 64mb");
        require(options.getOptional(TABLE_VERSION).orElse(0L) >= 0, TABLE_VERSION, options, "at least 0");
        require(
                options.get(CACHE_SIZE).getMebiBytes() >= 1,
                CACHE_SIZE,
                options,
                "at least 1mb; a size needs its unit, as in 50gb");
        require(
                options.getOptional(CACHE_DIR)
                        .map(folder -> !folder.isBlank() && !folder.contains("://"))
                        .orElse(true),
                CACHE_DIR,
                options,
                "the plain path of a local folder");
        if (options.getOptional(CACHE_SIZE).isPresent()
                && options.getOptional(CACHE_DIR).isEmpty()) {
            throw new IllegalArgumentException(
                    "cache-size is set, so also set cache-dir, the folder to keep the cache in.");
        }
        StepOptions.check(options);
        LiveOptions.check(options);
    }

    /** The memory of one reader in this JVM. */
    public static ReaderMemory newMemory(ReadableConfig options) {
        return new ReaderMemory(
                readerMemory(options), options.get(MAX_CELL_SIZE).getBytes());
    }

    /** How one reader in this JVM opens files, until it closes this. */
    public static FileOpener newOpener(ReadableConfig options, ReadCounters counters) {
        return options.getOptional(CACHE_DIR)
                .map(folder -> FileOpener.cached(
                        Path.of(folder), options.get(CACHE_SIZE).getBytes(), counters))
                .orElseGet(() -> FileOpener.direct(counters))
                .readingAhead(readAhead(options));
    }

    /** What a reader in this JVM may hold of remote files beside its {@link #readerMemory}. */
    public static long readAhead(ReadableConfig options) {
        return options.getOptional(READ_AHEAD)
                .map(MemorySize::getBytes)
                .orElseGet(() -> Math.min(MOST_DEFAULT_READ_AHEAD, readerMemory(options) / 8));
    }

    /** The limit of a reader in this JVM. */
    public static long readerMemory(ReadableConfig options) {
        return options.getOptional(READER_MEMORY).map(MemorySize::getBytes).orElseGet(ReaderMemory::defaultLimit);
    }

    static void require(boolean legal, ConfigOption<?> option, ReadableConfig options, String rule) {
        if (!legal) {
            throw new IllegalArgumentException(
                    option.key() + " is " + options.get(option) + ", and must be " + rule + ".");
        }
    }
}
