package io.millrace.source.internal.steps;

import io.millrace.serializers.internal.rows.RowSet;
import io.millrace.splits.internal.steps.Cut;
import io.millrace.splits.internal.steps.GroupCount;
import io.millrace.splits.internal.steps.PickedRows;
import io.millrace.splits.internal.steps.RowMarks;
import io.millrace.splits.internal.steps.StepGroup;
import io.millrace.splits.internal.steps.StepRead;
import io.millrace.splits.internal.steps.WindowRead;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Goes between the rows that one dataset gives to the order and those that its files store. */
final class RowLocator {
    /** Stored rows of one row group. */
    record Part(StepGroup group, RowSet rows) {}

    /**
     * What to read for some rows of the order.
     *
     * @param files where from
     * @param parts the stored rows
     * @param starts for sequence windows, where each begins among those
     */
    record Located(DatasetFiles files, List<Part> parts, int @Nullable [] starts) {}

    private final DatasetFiles files;
    private final @Nullable WindowScan windows;
    private final int windowLength;

    RowLocator(StepRead read, int dataset, DatasetFiles files) {
        this.files = files;
        WindowRead asked = read.windows();
        windows = asked == null ? null : new WindowScan(asked, dataset, files);
        windowLength = asked == null ? 1 : asked.length();
    }

    DatasetFiles files() {
        return files;
    }

    /** Reads only the columns that the filter and the windows depend on. */
    List<GroupCount> count(List<StepGroup> groups) {
        return windows != null
                ? windows.count(groups)
                : groups.stream()
                        .map(group -> GroupCount.of(keptOf(group).size()))
                        .toList();
    }

    /** The most that {@link #locate} may take for listing the rows that sequence windows span. */
    long bytesToLocate(PickedRows.Read read) {
        GroupCount count = read.cut().group().counted();
        // From the first window to the last lie at most the starts between them, and all rows that start none.
        long span = read.row(read.rows() - 1) - read.row(0) + count.kept() - count.given();
        return windows == null
                ? 0
                : 2L * Integer.BYTES * Math.min((long) read.rows() * windowLength, span + windowLength);
    }

    /** Whether {@link #locate} reads nothing, and the rows are then read ahead. */
    boolean canLookAhead(PickedRows.Read read) {
        StepGroup group = read.cut().group();
        return windows == null && group.counted().kept() == group.rows() && files.readsAhead(group);
    }

    Located locate(PickedRows.Read read) {
        StepGroup group = read.cut().group();
        if (windows != null) {
            return locateWindows(read.cut(), windows.starts(read.cut()).select(read.rows(), i -> (int) read.row(i)));
        }
        return new Located(
                files, List.of(part(group, new RowSet(read.cut().from(), read.offsets(), 0, read.rows()))), null);
    }

    /** Each row is read once, however many of the windows it is in. */
    private Located locateWindows(Cut cut, int[] firstRows) {
        int[] starts = new int[firstRows.length];
        for (int i = 1; i < starts.length; i++) {
            starts[i] = Math.addExact(starts[i - 1], Math.min(windowLength, firstRows[i] - firstRows[i - 1]));
        }
        // The kept rows that any window holds, counted from the first window's and on through the following row groups.
        int[] members = new int[Math.addExact(starts[starts.length - 1], windowLength)];
        for (int i = 0; i < starts.length; i++) {
            int end = i + 1 < starts.length ? starts[i + 1] : members.length;
            for (int at = starts[i]; at < end; at++) {
                members[at] = firstRows[i] - firstRows[0] + at - starts[i];
            }
        }
        List<Part> parts = new ArrayList<>();
        RowSet left = new RowSet(firstRows[0], members, 0, members.length);
        for (int next = 0; left.size() > 0; next++) {
            StepGroup group = next == 0 ? cut.group() : cut.following().get(next - 1);
            int count = left.countBefore(group.counted().kept());
            parts.add(part(group, new RowSet(left.base(), members, left.from(), count)));
            left = new RowSet(left.base() - group.counted().kept(), members, left.from() + count, left.size() - count);
        }
        return new Located(files, parts, starts);
    }

    /** Turns rows that are counted among the kept ones into stored rows. */
    private Part part(StepGroup group, RowSet kept) {
        if (group.counted().kept() == group.rows()) {
            return new Part(group, kept);
        }
        RowMarks marks =
                files.open(group).checked(keptOf(group), group.counted().kept());
        return new Part(group, new RowSet(0, marks.select(kept.size(), i -> (int) kept.row(i)), 0, kept.size()));
    }

    private RowMarks keptOf(StepGroup group) {
        OpenGroup open = files.open(group);
        if (open.known().kept == null) {
            open.known().kept = open.findKept();
        }
        return open.known().kept;
    }
}
