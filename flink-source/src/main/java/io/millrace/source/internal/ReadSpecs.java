package io.millrace.source.internal;

import io.millrace.serializers.CellCodec;
import io.millrace.serializers.internal.binding.ColumnSpec;
import io.millrace.serializers.internal.binding.RowSpec;
import io.millrace.serializers.internal.schema.StoredField;
import io.millrace.source.internal.live.LiveOptions;
import io.millrace.splits.internal.columns.ColumnRequest;
import io.millrace.splits.internal.columns.ColumnResolver;
import io.millrace.splits.internal.columns.DatasetColumns;
import io.millrace.splits.internal.columns.ScanOptions;
import io.millrace.splits.internal.discovery.Dataset;
import io.millrace.splits.internal.discovery.FileLister;
import io.millrace.splits.internal.discovery.Notices;
import io.millrace.splits.internal.plan.DatasetRead;
import io.millrace.splits.internal.plan.DatasetRead.SchemaOrigin;
import io.millrace.splits.internal.plan.ReadSpec;
import io.millrace.splits.internal.tables.TableFormats;
import io.millrace.splits.internal.tables.TableSnapshot;
import io.millrace.tensors.Filter;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.shapes.Shapes;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** Settles what a source will read, as the job is built. */
public final class ReadSpecs {
    private static final String FILTER = "the filter";

    private ReadSpecs() {}

    /** As the other, for options that are all text. */
    public static DatasetRead resolve(List<String> paths, ReadableConfig options, Notices notices) {
        return resolve(paths, options, null, Map.of(), notices);
    }

    /**
     * Checks the options and, unless a declared schema says all that is needed, reads the dataset's footers or log.
     *
     * @param ownCodecs for the entries of the option {@code decode} that are not to be looked up by name
     */
    public static DatasetRead resolve(
            List<String> paths,
            ReadableConfig options,
            @Nullable TensorSchema declared,
            Map<String, CellCodec> ownCodecs,
            Notices notices) {
        ReadOptions.check(options);
        List<String> locations = paths.stream().map(FileLister::qualify).toList();
        return resolve(locations, () -> open(paths, options, notices), options, declared, ownCodecs, notices);
    }

    /** As the others, for a dataset that is {@linkplain #open open} already and options that are checked. */
    public static DatasetRead resolve(Dataset dataset, ReadableConfig options, Notices notices) {
        return resolve(dataset.locations(), () -> dataset, options, null, Map.of(), notices);
    }

    /** Lists the files, or reads a table's log. A watched folder may be empty, and its files unfinished. */
    public static Dataset open(List<String> paths, ReadableConfig options, Notices notices) {
        List<String> locations = paths.stream().map(FileLister::qualify).toList();
        Long version = options.getOptional(ReadOptions.TABLE_VERSION).orElse(null);
        return LiveOptions.watches(options)
                ? Dataset.openChanging(locations, version, notices)
                : Dataset.open(locations, version, notices);
    }

    /** The same read for the rows that also pass another filter, whose columns are given. */
    public static DatasetRead where(DatasetRead read, Filter more, List<ColumnSpec> columns) {
        RowSpec old = read.rows();
        RowSpec rows = new RowSpec(
                old.columns(),
                old.filter() == null ? more : old.filter().and(more),
                Stream.concat(old.tested().stream(), columns.stream())
                        .distinct()
                        .toList(),
                old.usesStatistics(),
                old.storedFields());
        ReadSpec spec = read.spec();
        Map<String, String> settings = new HashMap<>(spec.settings());
        settings.put(FILTER, String.valueOf(rows.filter()));
        return new DatasetRead(
                new ReadSpec(spec.locations(), spec.schema(), settings, spec.epochs(), spec.seed()),
                rows,
                read.tableVersion(),
                read.openChoices(),
                read.origin(),
                read.skipsDamaged(),
                read.leftOut());
    }

    private static DatasetRead resolve(
            List<String> locations,
            Supplier<Dataset> opener,
            ReadableConfig options,
            @Nullable TensorSchema declared,
            Map<String, CellCodec> ownCodecs,
            Notices notices) {
        ColumnRequest request = request(options, declared, ownCodecs);
        Long version = options.getOptional(ReadOptions.TABLE_VERSION).orElse(null);
        boolean skipsDamaged = options.get(ReadOptions.SKIP_DAMAGED_FILES);
        DatasetColumns columns = null;
        if (ColumnResolver.needsDataset(request)) {
            Dataset dataset = opener.get();
            version = dataset.table() == null ? null : dataset.table().version();
            ScanOptions scan = new ScanOptions(
                    ReadOptions.readerMemory(options),
                    options.get(ReadOptions.MERGE_ALL_SCHEMAS),
                    skipsDamaged,
                    LiveOptions.watches(options));
            columns = new DatasetColumns(dataset, scan, request, notices);
        }
        ColumnResolver resolver = new ColumnResolver(request, columns, ReadOptions.newMemory(options));
        RowSpec rows = resolver.rows(!options.get(ReadOptions.IGNORE_STATISTICS));
        if (columns == null && locations.size() == 1 && TableFormats.isTable(new Path(locations.get(0)))) {
            // Only the log knows under which names the files keep the declared columns, and only for one version.
            TableSnapshot table = Dataset.open(locations, version, notices).table();
            // A watch, too, begins at the version of now, whenever the job starts.
            if (table != null && (!table.storedFields().isEmpty() || LiveOptions.watches(options))) {
                version = table.version();
                rows = new RowSpec(
                        rows.columns(), rows.filter(), rows.tested(), rows.usesStatistics(), table.storedFields());
            }
        }
        boolean shuffled = options.get(ReadOptions.SHUFFLE) || options.get(ReadOptions.SHUFFLE_ROW_GROUPS);
        ReadSpec spec = new ReadSpec(
                locations,
                ColumnSpec.schemaOf(rows.columns()),
                settings(options, rows),
                options.get(ReadOptions.EPOCHS),
                shuffled ? options.get(ReadOptions.SEED) : null);
        return new DatasetRead(
                spec,
                rows,
                version,
                resolver.openChoices(),
                declared != null
                        ? SchemaOrigin.DECLARED
                        : columns != null && columns.isSampled() ? SchemaOrigin.SAMPLE : SchemaOrigin.DATASET,
                skipsDamaged,
                List.of());
    }

    private static ColumnRequest request(
            ReadableConfig options, @Nullable TensorSchema declared, Map<String, CellCodec> ownCodecs) {
        List<String> choices = options.get(ReadOptions.COLUMNS);
        Map<String, List<Integer>> shapes = new LinkedHashMap<>();
        options.get(ReadOptions.SHAPE).forEach((column, shape) -> shapes.put(column, Shapes.parse(shape)));
        if (declared != null && (!choices.isEmpty() || !shapes.isEmpty())) {
            throw new IllegalArgumentException(
                    "A declared schema already gives the columns and shapes. Set one or the other.");
        }
        Map<String, Object> codecs = new LinkedHashMap<>(options.get(ReadOptions.DECODE));
        codecs.putAll(ownCodecs);
        Map<String, List<Integer>> sizes = new LinkedHashMap<>();
        options.get(ReadOptions.RESIZE).forEach((column, size) -> {
            if (!size.matches("[1-9][0-9]{0,4}[xX][1-9][0-9]{0,4}")) {
                throw new IllegalArgumentException("resize is '" + size + "' for '" + column
                        + "', and must be a height and a width, as in 224x224.");
            }
            sizes.put(column, Shapes.parse(size));
        });
        Filter filter =
                options.getOptional(ReadOptions.WHERE).map(Filter::parse).orElse(null);
        return new ColumnRequest(declared, choices, shapes, codecs, sizes, filter);
    }

    /** Savepoints hold these names and texts, so their spelling never changes. */
    private static Map<String, String> settings(ReadableConfig options, RowSpec rows) {
        Map<String, String> settings = new HashMap<>();
        if (rows.filter() != null) {
            settings.put(FILTER, rows.filter().toString());
        }
        options.getOptional(ReadOptions.TABLE_VERSION)
                .ifPresent(version -> settings.put("table-version", version.toString()));
        options.get(ReadOptions.DECODE)
                .forEach((column, codec) -> settings.put("the codec of '" + column + "'", codec));
        // A column that was dropped and added again has its old name and type, and none of its old values.
        List<String> read = Stream.concat(rows.columns().stream(), rows.tested().stream())
                .map(ColumnSpec::name)
                .toList();
        for (StoredField field : rows.storedFields()) {
            if (!field.storedName().equals(field.name())
                    && read.stream()
                            .anyMatch(name -> name.equals(field.name()) || name.startsWith(field.name() + "."))) {
                settings.put("the stored name of '" + field.name() + "'", field.storedName());
            }
        }
        return settings;
    }
}
