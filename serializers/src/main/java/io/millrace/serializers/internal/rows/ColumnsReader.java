package io.millrace.serializers.internal.rows;

import io.millrace.serializers.internal.binding.ColumnSource;
import io.millrace.serializers.internal.columns.OpenRowGroup;
import io.millrace.serializers.internal.columns.RowGroupReader;
import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.schema.Node;
import io.millrace.tensors.internal.layout.BadRowException;
import io.millrace.tensors.internal.layout.BatchTooLargeException;
import io.millrace.tensors.internal.layout.ColumnData;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads chosen rows of some columns in the job's types. Cells are decoded only for those rows, and only as many at a
 * time as make a batch of a few megabytes, however well they were compressed.
 */
final class ColumnsReader implements AutoCloseable {
    /** A little above what a stored batch takes, so that one which does not grow is not cut in two. */
    private static final long MOST_BATCH_BYTES = 5 << 20;

    /** Rows that are not wanted are decoded and dropped, unless so many follow one another that pages can be saved. */
    private static final long LONGEST_GAP_BYTES = 256 << 10;

    private static final long CELL_BYTES_PER_COLUMN = 256 << 10;

    private final OpenRowGroup group;
    private final boolean sparse;
    private final boolean isSlice;
    private final List<ColumnReader> columns = new ArrayList<>();
    private final List<ColumnReader> stored = new ArrayList<>();
    private final Map<String, Node> nodes = new LinkedHashMap<>();
    private final Set<String> cellColumns = new HashSet<>();
    private @Nullable RowGroupReader reader;
    private int waiting;

    /** Reads nothing yet. {@code sparse} says that most of the row group will not be wanted. */
    ColumnsReader(OpenRowGroup group, List<ColumnSource> sources, boolean sparse) {
        this(group, sources, sparse, false);
    }

    /**
     * As the other. {@code isSlice} says that the caller keeps to one horizon and reads nothing beyond it; and that it
     * joins what it reads, so that small reads cost it little.
     */
    ColumnsReader(OpenRowGroup group, List<ColumnSource> sources, boolean sparse, boolean isSlice) {
        this.isSlice = isSlice;
        this.group = group;
        this.sparse = sparse;
        for (ColumnSource source : sources) {
            ColumnReader column = new ColumnReader(source, group);
            columns.add(column);
            if (source instanceof ColumnSource.Stored found) {
                stored.add(column);
                nodes.put(column.name(), found.node());
                if (found.holdsCells()) {
                    cellColumns.add(column.name());
                }
            }
        }
    }

    /**
     * Reads the first rows of the set: at least one. The next call's set must begin with those that are left.
     *
     * @param horizon the row from which none will be wanted for a while, and need not be read ahead
     * @param target takes a column for each source
     * @return how many rows they hold
     */
    int read(RowSet wanted, long horizon, ColumnData[] target) {
        if (waiting == 0) {
            load(wanted, horizon);
        }
        int count = rowsThatFit(wanted);
        for (int i = 0; i < target.length; i++) {
            ColumnReader column = columns.get(i);
            int index = i;
            blame(column, wanted, () -> {
                group.memory().check(column.leastBytes() * count, "the room for its tensors");
                target[index] = column.take(wanted, count);
            });
        }
        group.memory().endBatch();
        waiting -= count;
        return count;
    }

    private void load(RowSet wanted, long horizon) {
        boolean isFirst = reader == null;
        if (reader == null) {
            reader = new RowGroupReader(group, nodes, cellColumns, sparse);
            if (isSlice) {
                reader.endAtHorizon();
            }
        }
        long start = wanted.row(0);
        reader.skipTo(start, horizon);
        for (ColumnReader column : stored) {
            column.announce(reader);
        }
        long end = wanted.endOfRun((long) (LONGEST_GAP_BYTES / reader.bytesPerRow()));
        if (isSlice && stored.stream().anyMatch(ColumnReader::isUniform)) {
            // Headers are stripped only once one is known, and only from a read in which all cells allow it.
            end = Math.min(
                    end,
                    start + (isFirst ? 1 : 1 + (long) (CELL_BYTES_PER_COLUMN * stored.size() / reader.bytesPerRow())));
        }
        ColumnData[] read = reader.read(end);
        waiting = wanted.countBefore(reader.position());
        for (int i = 0; i < read.length; i++) {
            ColumnReader column = stored.get(i);
            ColumnData rows = wanted.pick(read[i], start, waiting);
            blame(column, wanted, () -> column.load(rows));
        }
    }

    private int rowsThatFit(RowSet wanted) {
        long least = 1;
        List<ColumnReader> varying = new ArrayList<>();
        for (ColumnReader column : columns) {
            least += column.leastBytes();
            if (column.varies()) {
                varying.add(column);
            }
        }
        int most = (int) Math.max(1, Math.min(waiting, MOST_BATCH_BYTES / least));
        long bytes = 0;
        for (int row = 0; row < most && !varying.isEmpty(); row++) {
            bytes += least;
            for (ColumnReader column : varying) {
                try {
                    bytes += column.bytesOf(row);
                } catch (BadRowException e) {
                    throw group.failure(column.name(), wanted.row(row), e);
                }
            }
            if (bytes > MOST_BATCH_BYTES) {
                return Math.max(1, row);
            }
        }
        return most;
    }

    /** Adds the file, column and row to a failure. */
    private void blame(ColumnReader column, RowSet wanted, Runnable work) {
        try {
            work.run();
        } catch (BadRowException e) {
            throw group.failure(column.name(), wanted.row(e.row()), e);
        } catch (BadDataException | BatchTooLargeException e) {
            throw group.failure(column.name(), e);
        }
    }

    @Override
    public void close() {
        columns.forEach(ColumnReader::close);
        if (reader != null) {
            reader.close();
        }
    }
}
