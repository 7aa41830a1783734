package io.millrace.sql.internal.source;

import static java.util.Objects.requireNonNull;

import io.millrace.serializers.internal.binding.ColumnSpec;
import io.millrace.serializers.internal.binding.PartitionValues;
import io.millrace.serializers.internal.footer.Footer;
import io.millrace.source.internal.ReadOptions;
import io.millrace.source.internal.ReadSpecs;
import io.millrace.source.internal.StepOptions;
import io.millrace.source.internal.live.LiveOptions;
import io.millrace.splits.internal.discovery.Dataset;
import io.millrace.splits.internal.discovery.FooterScan;
import io.millrace.splits.internal.discovery.ListedFile;
import io.millrace.splits.internal.discovery.Notices;
import io.millrace.splits.internal.plan.DatasetRead;
import io.millrace.splits.internal.tables.TableSnapshot;
import io.millrace.sql.internal.types.SqlTypes;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.text.Names;
import io.millrace.tensors.internal.text.Spelling;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * One dataset of a table, as it is when the query is planned.
 *
 * @param read of the declared columns as the dataset holds them, with the table's own filter
 * @param partitions the distinct values of the partition keys, as text
 * @param folderKeys the partition keys whose values come from folders or a log, and not from the files
 * @param storedNames the top-level columns of the first file, or of a log
 */
record OpenDataset(
        DatasetRead read, Set<Map<String, String>> partitions, Set<String> folderKeys, List<String> storedNames) {

    /** Lists the paths and reads their footers or log, once. It refuses a declared column that is not there. */
    static OpenDataset open(List<String> paths, Configuration options, List<RowType.RowField> declared) {
        Configuration choices = choosing(declared, options);
        Notices notices = Notices.toLog();
        Dataset dataset = ReadSpecs.open(paths, options, notices);
        TableSnapshot table = dataset.table();
        WatchedColumns watched =
                table == null && LiveOptions.watches(options) ? new WatchedColumns(declared, choices) : null;
        List<String> stored = storedNames(dataset, options, notices);
        if (stored == null) {
            DatasetRead assumed = requireNonNull(watched).assume(dataset, notices);
            return new OpenDataset(
                    assumed, Set.of(), Set.of(), assumed.spec().schema().names());
        }
        Set<String> keys = new HashSet<>(dataset.partitionKeys().keySet());
        Set<Map<String, String>> partitions = dataset.files().stream()
                .map(ListedFile::partition)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        if (table == null) {
            stored.forEach(keys::remove);
            dataset = withKeyTypes(
                    dataset,
                    partitions,
                    declared.stream()
                            .filter(field -> keys.contains(field.getName()))
                            .toList());
        }
        DatasetRead read = ReadSpecs.resolve(dataset, choices, notices);
        TensorSchema found = read.spec().schema();
        for (RowType.RowField field : declared) {
            // A name that is not there may have matched others as a regular expression.
            if (!found.contains(field.getName())) {
                throw new ValidationException(dataset.name() + " has no column '" + field.getName() + "'. "
                        + Spelling.suggest(field.getName(), found.names()));
            }
        }
        return new OpenDataset(
                watched == null ? read.withColumns(read.rows().columns()) : watched.retype(read),
                partitions,
                keys,
                stored);
    }

    /** Null for a watched folder that has no finished file yet. */
    private static @Nullable List<String> storedNames(Dataset dataset, Configuration options, Notices notices) {
        if (dataset.table() != null) {
            return dataset.table().schema().names();
        }
        FooterScan scan = new FooterScan(
                dataset, ReadOptions.readerMemory(options), options.get(ReadOptions.SKIP_DAMAGED_FILES), notices);
        BiFunction<ListedFile, Footer, List<String>> names =
                (file, footer) -> footer.schema().columnNames();
        return LiveOptions.watches(options) ? scan.firstIfAny(names).orElse(null) : scan.first(names);
    }

    /** The options, with the declared columns chosen unless they choose their own, and with cells left as bytes if so declared. */
    private static Configuration choosing(List<RowType.RowField> declared, Configuration options) {
        List<String> chosen = options.get(ReadOptions.COLUMNS);
        Map<String, String> codecs = new TreeMap<>(options.get(ReadOptions.DECODE));
        for (RowType.RowField field : declared) {
            String name = field.getName();
            if (!chosen.isEmpty() && !isAmong(name, chosen)) {
                throw new ValidationException("The option columns is " + chosen
                        + ", which leaves out the declared column '" + name + "'. Add it, or leave out the option.");
            }
            // A position holds the codecs of its run, and would be refused for one more.
            if (field.getType().is(LogicalTypeRoot.VARBINARY)
                    && !isAmong(name, options.get(ReadOptions.DECODE).keySet())
                    && !options.contains(StepOptions.START_POSITION)) {
                codecs.put(name, "bytes");
            }
        }
        List<String> names = declared.stream().map(RowType.RowField::getName).toList();
        return new Configuration(options)
                .set(ReadOptions.COLUMNS, chosen.isEmpty() ? names : chosen)
                .set(ReadOptions.DECODE, codecs);
    }

    private static boolean isAmong(String name, Collection<String> choices) {
        return choices.contains(name)
                || choices.stream()
                        .anyMatch(
                                choice -> !Names.matching(choice, List.of(name)).isEmpty());
    }

    /** A folder's name is text, so its key has whichever type is declared, and not the one that the values suggest. */
    private static Dataset withKeyTypes(
            Dataset dataset, Set<Map<String, String>> partitions, List<RowType.RowField> keys) {
        Map<String, ColumnType> types = new LinkedHashMap<>(dataset.partitionKeys());
        for (RowType.RowField key : keys) {
            String name = key.getName();
            ColumnType type = SqlTypes.fitKey(name, key.getType()).type();
            ColumnType suggested = types.put(name, type);
            try {
                partitions.forEach(values -> PartitionValues.parse(type, values.get(name)));
            } catch (IllegalArgumentException e) {
                throw new ValidationException(
                        "Column '" + name + "' is declared as " + key.getType().asSummaryString()
                                + ", but the folders hold " + suggested + ": " + e.getMessage() + ".",
                        e);
            }
        }
        return new Dataset(dataset.locations(), dataset.files(), types, dataset.commonMetadata(), null);
    }

    ColumnSpec column(String name) {
        return read.rows().columns().get(read.spec().schema().indexOf(name));
    }

    /** How a filter reads a column, or a field within it. Null if no filter can name just that. */
    @Nullable
    ColumnSpec tested(List<String> path) {
        ColumnSpec column = column(path.get(0));
        ColumnSpec wanted = path.size() == 1 ? column : fieldOf(column, path);
        return wanted == null
                        || read.rows().tested().stream()
                                .anyMatch(own -> own.name().equals(wanted.name()) && !own.equals(wanted))
                ? null
                : wanted;
    }

    /** A filter names a field by joining its path with dots, so a dot in a name nearby could lead it astray. */
    private @Nullable ColumnSpec fieldOf(ColumnSpec column, List<String> path) {
        String name = String.join(".", path);
        if (column.decoding() != null
                || !column.held().equals(column.type())
                || column.name().contains(".")
                || read.spec().schema().contains(name)
                || storedNames.stream().anyMatch(other -> other.startsWith(column.name() + "."))) {
            return null;
        }
        ColumnType type = column.type();
        for (String step : path.subList(1, path.size())) {
            if (!(type instanceof StructType struct)
                    || struct.fields().stream().anyMatch(field -> field.name().contains("."))) {
                return null;
            }
            type = new TensorSchema(struct.fields()).type(step);
        }
        return new ColumnSpec(name, type, type, null, column.allowed());
    }
}
