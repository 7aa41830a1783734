package io.millrace.source;

import static java.util.Objects.requireNonNull;

import io.millrace.serializers.CellCodec;
import io.millrace.source.internal.DatasetSource;
import io.millrace.source.internal.ReadOptions;
import io.millrace.source.internal.ReadSpecs;
import io.millrace.source.internal.StepOptions;
import io.millrace.source.internal.StepReads;
import io.millrace.source.internal.live.LiveOptions;
import io.millrace.source.internal.live.LiveSource;
import io.millrace.source.internal.steps.StepSource;
import io.millrace.splits.internal.discovery.Notices;
import io.millrace.splits.internal.plan.DatasetRead;
import io.millrace.splits.internal.plan.ReadSpec;
import io.millrace.splits.internal.steps.StepRead;
import io.millrace.tensors.Filter;
import io.millrace.tensors.LastBatch;
import io.millrace.tensors.SequenceWindows;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.shapes.Shapes;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.jspecify.annotations.Nullable;

/** Collects a {@link TensorSource}'s options. {@link #build} checks them all. */
public final class TensorSourceBuilder {
    private final List<String> paths;
    private final Configuration options = new Configuration();
    private final Map<String, CellCodec> codecs = new LinkedHashMap<>();
    private @Nullable TensorSchema schema;
    private @Nullable Filter filter;

    TensorSourceBuilder(List<String> paths) {
        if (paths.isEmpty()) {
            throw new IllegalArgumentException("A source needs at least one path");
        }
        this.paths = List.copyOf(paths);
    }

    /**
     * The columns to read, in this order; all by default. Each is the exact name of a column or of a struct's field
     * ({@code user.age}), or else a regular expression that matches whole names. Each must find something.
     */
    public TensorSourceBuilder columns(String... namesOrPatterns) {
        if (namesOrPatterns.length == 0) {
            throw new IllegalArgumentException("Name at least one column, or leave out columns() to read all");
        }
        options.set(ReadOptions.COLUMNS, List.of(namesOrPatterns));
        return this;
    }

    /**
     * Reads a list column, or all that match a regular expression, as tensors. A dimension may be
     * {@link io.millrace.tensors.TensorType#OPEN}. A row of another shape fails the job, naming its file and row.
     */
    public TensorSourceBuilder shape(String column, int... dimensions) {
        return put(
                ReadOptions.SHAPE,
                column,
                Shapes.format(Arrays.stream(dimensions).boxed().toList()));
    }

    /** Keeps only the rows for which a SQL condition is true: see {@link #where(Filter)}. */
    public TensorSourceBuilder where(String condition) {
        return where(Filter.parse(condition));
    }

    /**
     * Keeps only the rows that pass a filter, and any given before. Its columns need not be among those returned.
     * Partitions, row groups and indexed pages that cannot match are not read.
     */
    public TensorSourceBuilder where(Filter condition) {
        filter = filter == null ? condition : filter.and(condition);
        options.set(ReadOptions.WHERE, filter.toString());
        return this;
    }

    /**
     * Decodes the cells of a binary column, or of all that match a regular expression. A Petastorm dataset needs none
     * of this.
     *
     * @param codec {@code image} for RGB, {@code image:gray} or {@code image:rgba}, any of which may end in
     *     {@code :uint16}; {@code npy} or {@code npz}; the name of a {@link CellCodec} on the class path; or
     *     {@code bytes} to leave the cells as stored
     */
    public TensorSourceBuilder decode(String column, String codec) {
        codecs.remove(column);
        return put(ReadOptions.DECODE, column, codec);
    }

    /** Decodes the cells of a binary column, or of all that match a regular expression, with a codec of your own. */
    public TensorSourceBuilder decode(String column, CellCodec codec) {
        codecs.put(column, codec);
        return put(ReadOptions.DECODE, column, codec.name());
    }

    /** Brings the decoded images of a column, or of all that match a regular expression, to one size. */
    public TensorSourceBuilder resize(String column, int height, int width) {
        return put(ReadOptions.RESIZE, column, height + "x" + width);
    }

    /** Reads this version of a Delta table, and not the latest. */
    public TensorSourceBuilder tableVersion(long version) {
        options.set(ReadOptions.TABLE_VERSION, version);
        return this;
    }

    /**
     * Takes the schema from every file, and so waits for every footer. By default it comes from up to 1,000, which are
     * spread over the partitions that the filter leaves.
     */
    public TensorSourceBuilder mergeAllSchemas() {
        options.set(ReadOptions.MERGE_ALL_SCHEMAS, true);
        return this;
    }

    /** Leaves out a file without a sound footer, and a row group from a damaged page on. Each is logged and counted. */
    public TensorSourceBuilder skipDamagedFiles() {
        options.set(ReadOptions.SKIP_DAMAGED_FILES, true);
        return this;
    }

    /** Applies the filter to every row group and page, for files whose statistics are wrong. */
    public TensorSourceBuilder ignoreStatistics() {
        options.set(ReadOptions.IGNORE_STATISTICS, true);
        return this;
    }

    /**
     * Declares the columns and their types, in place of {@link #columns} and {@link #shape}. {@link #build} then opens
     * no file unless the filter names another column, which suits a client that cannot reach the data. With
     * {@code millrace-delta} on the class path it also looks for a Delta log, and reads one that it can reach.
     * Every file is still checked when the job starts.
     */
    public TensorSourceBuilder schema(TensorSchema schema) {
        this.schema = requireNonNull(schema, "schema");
        return this;
    }

    /** The passes over the data; 1 by default, and -1 for {@link #endlessEpochs}. */
    public TensorSourceBuilder epochs(int epochs) {
        options.set(ReadOptions.EPOCHS, epochs);
        return this;
    }

    /** Reads the data again and again, until the job is stopped. This needs streaming execution. */
    public TensorSourceBuilder endlessEpochs() {
        return epochs(ReadSpec.ENDLESS);
    }

    /** Hands out the row groups in an order drawn from the seed and the epoch, rather than by path. */
    public TensorSourceBuilder shuffleRowGroups(long seed) {
        options.set(ReadOptions.SHUFFLE_ROW_GROUPS, true).set(ReadOptions.SEED, seed);
        return this;
    }

    /**
     * Shuffles the rows anew in each epoch, and emits exact batches. The order depends on the files, the columns and filter,
     * the seed, the epoch and the {@link #shuffleMemory}, and on nothing else.
     */
    public TensorSourceBuilder shuffle(long seed) {
        options.set(ReadOptions.SHUFFLE, true).set(ReadOptions.SEED, seed);
        return this;
    }

    /** The rows that are shuffled together; 64 MB by default. A reader holds two such windows at most. */
    public TensorSourceBuilder shuffleMemory(MemorySize size) {
        options.set(ReadOptions.SHUFFLE_MEMORY, size);
        return this;
    }

    /** Emits exact batches, of so many rows for each rank; 512 by default where steps are planned. */
    public TensorSourceBuilder batchSize(int rows) {
        options.set(ReadOptions.BATCH_SIZE, rows);
        return this;
    }

    /** What becomes of an epoch's short last step. If it is kept, as by default, a rank's batch may be short or empty. */
    public TensorSourceBuilder lastBatch(LastBatch lastBatch) {
        options.set(ReadOptions.LAST_BATCH, lastBatch);
        return this;
    }

    /** Makes each step a batch for each of so many ranks. The job emits those of all, unless one {@link #rank} is chosen. */
    public TensorSourceBuilder worldSize(int ranks) {
        options.set(StepOptions.WORLD_SIZE, ranks);
        return this;
    }

    /** Reads only the batches of one rank, from 0 up to the {@link #worldSize}. */
    public TensorSourceBuilder rank(int rank) {
        options.set(StepOptions.RANK, rank);
        return this;
    }

    /** Begins with a step, counted through the epochs at the present world size and batch size. A checkpoint comes first. */
    public TensorSourceBuilder startStep(long step) {
        options.set(StepOptions.START_STEP, step);
        return this;
    }

    /** Begins at a position of an earlier run, whose files and order must be this one's. A checkpoint comes first. */
    public TensorSourceBuilder startPosition(StepPosition position) {
        options.set(StepOptions.START_POSITION, position.toString());
        return this;
    }

    /**
     * Takes each path as a dataset of its own, and mixes their rows in the ratio of one weight each. An epoch lasts until
     * all have given every row; those that are through earlier begin again.
     */
    public TensorSourceBuilder weights(double... weights) {
        if (weights.length == 0) {
            throw new IllegalArgumentException(
                    "Give a weight for each path, or leave out weights() to read the paths as one dataset");
        }
        // Fifteen digits are the same on every JDK, which the shortest text of a double is not.
        options.set(
                StepOptions.WEIGHTS,
                Arrays.stream(weights)
                        .mapToObj(weight -> Double.isFinite(weight)
                                ? new BigDecimal(weight, new MathContext(15))
                                        .stripTrailingZeros()
                                        .toString()
                                : Double.toString(weight))
                        .toList());
        return this;
    }

    /** Reads windows of consecutive rows, which are then counted, shuffled and batched as rows are. */
    public TensorSourceBuilder windows(SequenceWindows windows) {
        StepOptions.setWindows(options, windows);
        return this;
    }

    /**
     * Reads the files that are there, and then each that is finished later, or that a Delta table appends. The source has
     * no end, so it needs streaming execution. A folder that is still empty or missing needs a {@link #schema}.
     *
     * @param interval between two looks for new files
     */
    public TensorSourceBuilder watch(Duration interval) {
        options.set(LiveOptions.WATCH_INTERVAL, interval).set(LiveOptions.WATCH_FROM, LiveOptions.WatchFrom.BEGINNING);
        return this;
    }

    /** As {@link #watch}, without what is there when {@link #build} is called. A checkpoint comes first. */
    public TensorSourceBuilder watchFromNow(Duration interval) {
        options.set(LiveOptions.WATCH_INTERVAL, interval).set(LiveOptions.WATCH_FROM, LiveOptions.WatchFrom.NOW);
        return this;
    }

    /** Leaves out a watched file that is deleted or replaced before it is read. Its rows are logged and counted. */
    public TensorSourceBuilder skipDeletedFiles() {
        options.set(LiveOptions.SKIP_DELETED_FILES, true);
        return this;
    }

    /**
     * Makes timestamps and watermarks, so add the source with {@code WatermarkStrategy.noWatermarks()}. Row groups are read
     * earliest first, and the watermark waits for all that have been found. A batch has the time of its earliest row.
     *
     * @param column a timestamp, a date, or milliseconds as int64; among those that are read
     * @param delay how much older than the latest row so far the rows of a new file may be, and still not be late
     */
    public TensorSourceBuilder eventTime(String column, Duration delay) {
        options.set(LiveOptions.EVENT_TIME, column).set(LiveOptions.EVENT_TIME_DELAY, delay);
        return this;
    }

    /**
     * With {@link #watch} and {@link #eventTime}: after so long with nothing to read, the source stops holding back other
     * sources' time.
     */
    public TensorSourceBuilder idleTimeout(Duration timeout) {
        options.set(LiveOptions.IDLE_TIMEOUT, timeout);
        return this;
    }

    /**
     * Keeps what is read from remote files in a folder of each TaskManager's machine, so that later epochs and jobs need
     * not fetch it again. Readers and processes may share the folder.
     */
    public TensorSourceBuilder cacheDir(String folder) {
        options.set(ReadOptions.CACHE_DIR, folder);
        return this;
    }

    /** The most that the {@link #cacheDir} may hold, for all its readers together; 10 GB by default. */
    public TensorSourceBuilder cacheSize(MemorySize limit) {
        options.set(ReadOptions.CACHE_SIZE, limit);
        return this;
    }

    /**
     * The most that one reader may hold in pages, dictionaries and rows; half the heap by default. It reserves nothing.
     * A file that claims more is refused before the memory is allocated.
     */
    public TensorSourceBuilder readerMemory(MemorySize limit) {
        options.set(ReadOptions.READER_MEMORY, limit);
        return this;
    }

    /** The memory in which one reader fetches remote files ahead of its decoder, or zero for none. */
    public TensorSourceBuilder readAhead(MemorySize budget) {
        options.set(ReadOptions.READ_AHEAD, budget);
        return this;
    }

    /** The most that one decoded image, NumPy array or sparse vector may take; 128 MB by default. */
    public TensorSourceBuilder maxCellSize(MemorySize limit) {
        options.set(ReadOptions.MAX_CELL_SIZE, limit);
        return this;
    }

    /**
     * Makes the source. Unless a schema is declared, this merges the schemas of the files, or reads a table's log.
     *
     * @throws io.millrace.serializers.DatasetException if there is no data, or it lacks what was asked for
     * @throws IllegalArgumentException if an option is illegal
     */
    public TensorSource build() {
        if (StepOptions.needSteps(options)) {
            StepRead read = StepReads.resolve(paths, options, schema, codecs, Notices.toLog());
            return new TensorSource(read.schema(), null, StepSource.ofBatches(read, options, null));
        }
        DatasetRead read = ReadSpecs.resolve(paths, options, schema, codecs, Notices.toLog());
        String time = options.getOptional(LiveOptions.EVENT_TIME).orElse(null);
        boolean live = time != null || LiveOptions.watches(options);
        return new TensorSource(
                read.spec().schema(),
                time,
                live ? LiveSource.ofBatches(read, options) : DatasetSource.ofBatches(read, options));
    }

    private TensorSourceBuilder put(ConfigOption<Map<String, String>> option, String column, String value) {
        Map<String, String> values = new LinkedHashMap<>(options.get(option));
        values.put(requireNonNull(column, "column"), requireNonNull(value));
        options.set(option, values);
        return this;
    }
}
