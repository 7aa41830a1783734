package io.millrace.source.internal;

import io.millrace.splits.internal.discovery.FileLister;
import io.millrace.splits.internal.discovery.ListedFile;
import io.millrace.splits.internal.plan.ColumnSelection;
import io.millrace.splits.internal.plan.ReadSpec;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.shapes.Shapes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.ReadableConfig;
import org.jspecify.annotations.Nullable;

/** Settles what a source will read, as the job is built. */
public final class ReadSpecs {
    private ReadSpecs() {}

    /** Checks the options and, unless a schema is declared, takes it from the first file by path. */
    public static ReadSpec resolve(List<String> paths, ReadableConfig options, @Nullable TensorSchema declared) {
        ReadOptions.check(options);
        List<String> locations = paths.stream().map(FileLister::qualify).toList();
        List<String> columns = options.get(ReadOptions.COLUMNS);
        Map<String, List<Integer>> shapes = new LinkedHashMap<>();
        options.get(ReadOptions.SHAPE).forEach((column, shape) -> shapes.put(column, Shapes.parse(shape)));
        TensorSchema schema = declared;
        if (schema == null) {
            ListedFile first = FileLister.list(locations).get(0);
            schema = ColumnSelection.resolve(
                    first.readFooter(ReadOptions.readerMemory(options)).schema(), first.name(), columns, shapes);
        } else if (!columns.isEmpty() || !shapes.isEmpty()) {
            throw new IllegalArgumentException(
                    "A declared schema already gives the columns and shapes. Set one or the other.");
        }
        boolean shuffled = options.get(ReadOptions.SHUFFLE) || options.get(ReadOptions.SHUFFLE_ROW_GROUPS);
        return new ReadSpec(
                locations,
                schema,
                declared == null && columns.isEmpty(),
                options.get(ReadOptions.EPOCHS),
                shuffled ? options.get(ReadOptions.SEED) : null);
    }
}
