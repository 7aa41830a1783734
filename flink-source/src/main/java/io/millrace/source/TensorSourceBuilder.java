package io.millrace.source;

import static java.util.Objects.requireNonNull;

import io.millrace.source.internal.DatasetSource;
import io.millrace.source.internal.ReadOptions;
import io.millrace.source.internal.ReadSpecs;
import io.millrace.splits.internal.plan.ReadSpec;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.shapes.Shapes;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.jspecify.annotations.Nullable;

/** Collects a {@link TensorSource}'s options. {@link #build} checks them all. */
public final class TensorSourceBuilder {
    private final List<String> paths;
    private final Configuration options = new Configuration();
    private @Nullable TensorSchema schema;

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
        Map<String, String> shapes = new LinkedHashMap<>(options.get(ReadOptions.SHAPE));
        shapes.put(column, Shapes.format(Arrays.stream(dimensions).boxed().toList()));
        options.set(ReadOptions.SHAPE, shapes);
        return this;
    }

    /**
     * Declares the columns and their types, in place of {@link #columns} and {@link #shape}. {@link #build} then opens
     * no file, which suits a client that cannot reach the data. Every file is still checked when the job starts.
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
     * The most that one reader may hold in pages, dictionaries and rows; half the heap by default. It reserves nothing.
     * A file that claims more is refused before the memory is allocated.
     */
    public TensorSourceBuilder readerMemory(MemorySize limit) {
        options.set(ReadOptions.READER_MEMORY, limit);
        return this;
    }

    /**
     * Makes the source. Unless a schema is declared, this lists the dataset and reads its first file's footer.
     *
     * @throws io.millrace.serializers.DatasetException if there is no data, or it lacks what was asked for
     * @throws IllegalArgumentException if an option is illegal
     */
    public TensorSource build() {
        return new TensorSource(DatasetSource.ofBatches(ReadSpecs.resolve(paths, options, schema), options));
    }
}
