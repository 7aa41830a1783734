package io.millrace.splits.internal.columns;

import io.millrace.serializers.internal.binding.EncodedCells;
import io.millrace.serializers.internal.columns.OpenRowGroup;
import io.millrace.serializers.internal.columns.RowGroupReader;
import io.millrace.serializers.internal.compression.Decompressor;
import io.millrace.serializers.internal.footer.Footer;
import io.millrace.serializers.internal.footer.FooterReader;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.serializers.internal.schema.FileSchema;
import io.millrace.serializers.internal.schema.Node;
import io.millrace.serializers.internal.schema.StoredField;
import io.millrace.splits.internal.discovery.ListedFile;
import io.millrace.tensors.internal.layout.BytesData;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Fetches a first cell of some binary columns, to tell what they hold. */
public final class CellSamples {
    private final Map<String, byte[]> cells = new LinkedHashMap<>();
    private final Set<String> missing;
    private final ReaderMemory memory;
    private long batchesLeft;

    private CellSamples(List<String> names, long mostBatches, ReaderMemory memory) {
        missing = new LinkedHashSet<>(names);
        batchesLeft = mostBatches;
        this.memory = memory;
    }

    /** The first cell that is not null of each column, unless it lies beyond so many batches. */
    public static Map<String, byte[]> fetch(
            List<ListedFile> files,
            List<StoredField> storedFields,
            List<String> names,
            long mostBatches,
            long memoryLimit) {
        CellSamples samples = new CellSamples(names, mostBatches, new ReaderMemory(memoryLimit));
        for (Iterator<ListedFile> next = files.iterator(); next.hasNext() && samples.goesOn(); ) {
            try (InputFile file = next.next().open();
                    Decompressor decompressor = new Decompressor()) {
                Footer footer = FooterReader.read(file, memoryLimit);
                FileSchema schema = footer.schema().renamed(storedFields);
                for (int i = 0; i < footer.rowGroups().size() && samples.goesOn(); i++) {
                    samples.search(
                            new OpenRowGroup(file, i, footer.rowGroups().get(i), samples.memory, decompressor), schema);
                }
            }
        }
        return samples.cells;
    }

    private boolean goesOn() {
        return !missing.isEmpty() && batchesLeft > 0;
    }

    /** One column at a time, so that only one column's pages are held. */
    private void search(OpenRowGroup group, FileSchema schema) {
        long rows = group.info().rows();
        long most = 0;
        for (String name : List.copyOf(missing)) {
            Node node = EncodedCells.bytesOf(schema, name);
            if (node == null || rows == 0) {
                continue;
            }
            try (RowGroupReader reader = new RowGroupReader(group, Map.of(name, node), Set.of(name), false)) {
                for (long batch = 1;
                        batch <= batchesLeft && reader.position() < rows && missing.contains(name);
                        batch++) {
                    take(name, (BytesData) reader.read(Math.min(rows, 4 * reader.position() + 8))[0]);
                    most = Math.max(most, batch);
                }
            }
        }
        batchesLeft -= Math.max(1, most);
    }

    private void take(String name, BytesData column) {
        for (int row = 0; row < column.length(); row++) {
            if (!column.isNull(row) && missing.remove(name)) {
                cells.put(name, Arrays.copyOfRange(column.values(), column.start(row), column.start(row + 1)));
            }
        }
    }
}
