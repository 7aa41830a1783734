package io.millrace.source.internal.steps;

import io.millrace.serializers.internal.binding.ColumnSource;
import io.millrace.serializers.internal.footer.RowGroupInfo;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.serializers.internal.rows.ChosenRows;
import io.millrace.serializers.internal.rows.RowsAhead;
import io.millrace.splits.internal.order.GroupFigures;
import io.millrace.splits.internal.steps.StepRead;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.gather.OutputArrays;
import io.millrace.tensors.internal.gather.Reordering;
import io.millrace.tensors.internal.layout.BatchTooLargeException;
import io.millrace.tensors.internal.layout.Batches;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.windows.WindowShape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads picked rows and puts them in their order. It reads a column of all slices, reorders it while it is still in the
 * cache, and goes on to the next. So the rows are held once, and only one column's page and dictionary beside them.
 */
final class PieceLoader implements AutoCloseable {
    /** The rows turned out larger than their footers suggested. */
    static final class Overfull extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Overfull() {
            super(null, null, false, false);
        }
    }

    /** Columns are read together until they take this much. */
    private static final long BAND_BYTES = 1 << 20;

    /** And until they take this much of each slice, so that small neighbours in a file share a request. */
    private static final long BAND_BYTES_PER_SLICE = 128 << 10;

    /** What the objects around a column's buffers take. */
    private static final int COLUMN_OVERHEAD = 96;

    private final TensorSchema schema;
    private final @Nullable WindowShape windows;
    private final List<RowLocator.Located> slices;
    private final ReaderMemory memory;
    private final int[] order;
    private List<Integer> ends = List.of();
    private long room;
    private @Nullable SlicesAhead ahead;

    /** Makes a loader of the slices' rows in an order, which gives up once they take more than {@code room} bytes. */
    PieceLoader(StepRead read, List<RowLocator.Located> slices, int[] order, ReaderMemory memory, long room) {
        this.memory = memory;
        schema = read.spec().schema();
        windows = read.windows() == null ? null : read.windows().shape();
        this.slices = slices;
        this.order = order;
        this.room = room;
    }

    /** Has remote files begin to fetch the slices, unless they have. */
    void begin() {
        if (slices.isEmpty() || !ends.isEmpty()) {
            return;
        }
        boolean remote = slices.stream()
                .allMatch(slice ->
                        slice.parts().stream().allMatch(part -> slice.files().readsAhead(part.group())));
        if (remote) {
            SlicesAhead.openFirst(slices);
        }
        ends = bandEnds(order.length);
        if (remote) {
            ahead = new SlicesAhead(slices, ends);
            ahead.tell();
        }
    }

    /** The rows, cut at some bounds. Once all remote slices are asked for, it runs {@code lookAhead} around each band. */
    List<TensorBatch> load(int[] bounds, int epoch, OutputArrays arrays, Runnable lookAhead) {
        if (slices.isEmpty()) {
            return List.of(TensorBatch.builder(schema).build().withEpoch(epoch));
        }
        begin();
        Reordering reordering = new Reordering(order, bounds, arrays);
        ColumnData[][] pieces = new ColumnData[bounds.length - 1][schema.size()];
        int first = 0;
        for (int end : ends) {
            int from = first;
            runIfUnderWay(lookAhead);
            memory.lendValues(() -> reorder(readBand(from, end), from, reordering, pieces));
            first = end;
        }
        runIfUnderWay(lookAhead);
        return IntStream.range(0, pieces.length)
                .mapToObj(i -> Batches.of(schema, pieces[i], bounds[i + 1] - bounds[i], epoch))
                .toList();
    }

    private void runIfUnderWay(Runnable work) {
        if (ahead != null && ahead.isUnderWay()) {
            work.run();
        }
    }

    @Override
    public void close() {
        if (ahead != null) {
            ahead.close();
        }
    }

    private void reorder(List<List<ColumnData>> band, int first, Reordering reordering, ColumnData[][] pieces) {
        for (int column = first; column < first + band.size(); column++) {
            ColumnData[] sources = band.set(column - first, List.of()).toArray(ColumnData[]::new);
            try {
                ColumnData[] outputs = reordering.apply(sources);
                for (int i = 0; i < pieces.length; i++) {
                    pieces[i][column] = outputs[i];
                }
            } catch (BatchTooLargeException e) {
                throw e.in(schema.fields().get(column).name());
            }
        }
    }

    /** Where each run of columns ends that is read together. One band takes all if the files cannot all stay open. */
    private List<Integer> bandEnds(int rows) {
        List<Integer> ends = new ArrayList<>();
        if (slices.stream()
                        .map(slice -> slice.parts().get(0).group().file().path())
                        .distinct()
                        .count()
                <= DatasetFiles.MOST_OPEN) {
            OpenGroup sample =
                    slices.get(0).files().open(slices.get(0).parts().get(0).group());
            RowGroupInfo info = sample.stored().info();
            List<ColumnSource> columns = sample.file().returned();
            double bytes = 0;
            for (int column = 0; column + 1 < columns.size(); column++) {
                bytes += GroupFigures.bytesOf(info, columns.get(column)) / info.rows() * rows;
                if (bytes >= Math.max(BAND_BYTES, BAND_BYTES_PER_SLICE * slices.size())) {
                    ends.add(column + 1);
                    bytes = 0;
                }
            }
        }
        ends.add(schema.size());
        return ends;
    }

    /** For each of some columns, its parts. */
    private List<List<ColumnData>> readBand(int first, int end) {
        List<List<ColumnData>> band = emptyColumns(end - first);
        for (RowLocator.Located slice : slices) {
            int[] starts = slice.starts();
            if (windows == null || starts == null) {
                read(slice, first, band);
                continue;
            }
            List<List<ColumnData>> rows = emptyColumns(end - first);
            long before = room;
            read(slice, first, rows);
            room = before;
            for (int column = first; column < end; column++) {
                ColumnData[] parts = rows.get(column - first).toArray(ColumnData[]::new);
                checkRoom(parts, (double) starts.length * windows.rowsPerWindow(column));
                band.get(column - first).add(held(windows.assemble(column, parts, starts)));
            }
        }
        return band;
    }

    private void read(RowLocator.Located slice, int first, List<List<ColumnData>> target) {
        for (RowLocator.Part part : slice.parts()) {
            RowsAhead expected = ahead == null ? null : ahead.next();
            OpenGroup group = slice.files().open(part.group());
            List<ColumnSource> sources = group.file().returned().subList(first, first + target.size());
            try (expected) {
                ChosenRows.read(group.stored(), sources, part.rows(), columns -> {
                    DatasetFiles.stopIfInterrupted();
                    for (int i = 0; i < columns.length; i++) {
                        target.get(i).add(held(columns[i]));
                    }
                });
            }
        }
    }

    /** Overlapping windows copy each row many times, so their size is judged before they are made. */
    private void checkRoom(ColumnData[] parts, double copies) {
        double bytes =
                (double) Stream.of(parts).mapToLong(ColumnData::sizeInBytes).sum();
        if (bytes / Stream.of(parts).mapToInt(ColumnData::length).sum() * copies > (double) room) {
            throw new Overfull();
        }
    }

    private ColumnData held(ColumnData column) {
        room -= column.sizeInBytes() + COLUMN_OVERHEAD;
        if (room < 0) {
            throw new Overfull();
        }
        return column;
    }

    private static List<List<ColumnData>> emptyColumns(int count) {
        return Stream.<List<ColumnData>>generate(ArrayList::new)
                .limit(count)
                .collect(Collectors.toCollection(ArrayList::new));
    }
}
