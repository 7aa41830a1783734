package io.millrace.serializers.parquet;

import io.millrace.serializers.internal.binding.ColumnSpec;
import io.millrace.serializers.internal.binding.FileBinder;
import io.millrace.serializers.internal.binding.RowSpec;
import io.millrace.serializers.internal.columns.OpenRowGroup;
import io.millrace.serializers.internal.columns.RowGroupReader;
import io.millrace.serializers.internal.compression.Decompressor;
import io.millrace.serializers.internal.footer.Footer;
import io.millrace.serializers.internal.footer.FooterReader;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.serializers.internal.io.ReadCounters;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.serializers.internal.pages.PageMaps;
import io.millrace.serializers.internal.rows.RowReader;
import io.millrace.serializers.internal.schema.Node;
import io.millrace.tensors.Column;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Some bytes on disk, opened as the source opens them, with little memory. */
final class OpenFile implements AutoCloseable {
    static final String NAME = "part-7.parquet";
    static final long MEMORY = 32 << 20;

    final ReadCounters counters = new ReadCounters();
    final Footer footer;
    /** By row group, shared by all its readers. */
    final Map<Integer, PageMaps> maps = new HashMap<>();

    /** For the pages that each row group may keep. */
    long pageRoom;

    private final InputFile file;
    private final ReaderMemory memory;
    private final Decompressor decompressor = new Decompressor();

    OpenFile(Path folder, byte[] bytes) throws IOException {
        this(folder, bytes, MEMORY);
    }

    OpenFile(Path folder, byte[] bytes, long limit) throws IOException {
        Path path = folder.resolve(NAME);
        // Overwriting makes some file systems flush to disk.
        Files.deleteIfExists(path);
        Files.write(path, bytes);
        file = InputFile.open(new org.apache.flink.core.fs.Path(path.toUri()), counters);
        memory = new ReaderMemory(limit);
        try {
            footer = FooterReader.read(file, limit);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** Every value of a file's first column. */
    static List<Object> firstColumn(Path folder, byte[] bytes) throws IOException {
        try (OpenFile file = new OpenFile(folder, bytes)) {
            List<Object> values = new ArrayList<>();
            file.read(file.schema(), batch -> values.addAll(values(batch.column(0))));
            return values;
        }
    }

    static List<Object> values(Column column) {
        return IntStream.range(0, column.rowCount()).mapToObj(column::get).toList();
    }

    TensorSchema schema() {
        return schema(footer.schema().columnNames());
    }

    TensorSchema schema(List<String> names) {
        return new TensorSchema(names.stream()
                .map(name ->
                        new TensorField(name, footer.schema().find(name).node().type()))
                .toList());
    }

    long rows(int group) {
        return footer.rowGroups().get(group).rows();
    }

    RowGroupReader storedReader(int group, List<String> names, boolean lends, boolean sparse) {
        Map<String, Node> nodes = new LinkedHashMap<>();
        names.forEach(name -> nodes.put(name, footer.schema().find(name).node()));
        return new RowGroupReader(open(group), nodes, lends ? nodes.keySet() : Set.of(), sparse);
    }

    RowReader reader(int group, TensorSchema schema, long from, long to) {
        RowSpec spec = new RowSpec(
                schema.fields().stream()
                        .map(field -> ColumnSpec.of(field.name(), field.type()))
                        .toList(),
                null,
                List.of(),
                true,
                List.of());
        return new RowReader(open(group), new FileBinder(spec).bind(file.name(), footer, Map.of()), null, from, to);
    }

    private OpenRowGroup open(int group) {
        return new OpenRowGroup(
                file,
                group,
                footer.rowGroups().get(group),
                memory,
                decompressor,
                maps.computeIfAbsent(group, index -> new PageMaps(pageRoom)));
    }

    void read(TensorSchema schema, Consumer<TensorBatch> consumer) {
        for (int group = 0; group < footer.rowGroups().size(); group++) {
            try (RowReader reader = reader(group, schema, 0, rows(group))) {
                while (reader.position() < rows(group)) {
                    consumer.accept(reader.read(0));
                }
            }
        }
    }

    /** The values of one column in some rows of a row group, from a reader of their own. */
    List<Object> slice(int group, String column, long from, long to) {
        List<Object> values = new ArrayList<>();
        try (RowReader reader = reader(group, schema(List.of(column)), from, to)) {
            while (reader.position() < to) {
                values.addAll(values(reader.read(0).column(0)));
            }
        }
        return values;
    }

    @Override
    public void close() {
        decompressor.close();
        file.close();
    }
}
