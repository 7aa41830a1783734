package io.millrace.source.internal.reader;

import io.millrace.serializers.internal.columns.RowGroupReader;
import io.millrace.serializers.internal.compression.Decompressor;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.serializers.internal.io.ReadCounters;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.splits.internal.plan.DataFile;
import io.millrace.splits.internal.plan.RowRange;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** Decodes row ranges one after another, with one file open at a time and one set of buffers for all. */
public final class RangeDecoder implements AutoCloseable {
    private record Open(DataFile planned, int rowGroup, InputFile file, RowGroupReader reader) {}

    private final FooterCache footers;
    private final ReaderMemory memory;
    private final ReadCounters counters;
    private final Decompressor decompressor = new Decompressor();
    private @Nullable Open open;

    public RangeDecoder(TensorSchema schema, long memoryLimit, ReadCounters counters) {
        this.counters = counters;
        footers = new FooterCache(schema, memoryLimit);
        memory = new ReaderMemory(memoryLimit);
    }

    /** The first rows of the range. A range that goes on where the last call stopped costs nothing to begin. */
    public TensorBatch read(RowRange range, int epoch) {
        RowGroupReader reader = readerFor(range);
        if (reader.position() < range.from()) {
            reader.skipTo(range.from());
        }
        return reader.read(range.to(), epoch);
    }

    private RowGroupReader readerFor(RowRange range) {
        if (open != null
                && open.planned().equals(range.file())
                && open.rowGroup() == range.rowGroup()
                && open.reader().position() <= range.from()) {
            return open.reader();
        }
        closeFile();
        InputFile file = InputFile.open(new Path(range.file().path()), counters);
        try {
            FooterCache.Entry entry = footers.get(range.file(), file);
            open = new Open(
                    range.file(),
                    range.rowGroup(),
                    file,
                    new RowGroupReader(
                            file, entry.footer(), range.rowGroup(), entry.projection(), memory, decompressor));
            return open.reader();
        } finally {
            if (open == null) {
                file.close();
            }
        }
    }

    void closeFile() {
        Open closing = open;
        open = null;
        if (closing != null) {
            closing.reader().close();
            closing.file().close();
        }
    }

    @Override
    public void close() {
        try (decompressor) {
            closeFile();
        }
    }
}
