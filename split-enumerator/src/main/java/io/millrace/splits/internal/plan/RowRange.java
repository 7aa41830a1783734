package io.millrace.splits.internal.plan;

import io.millrace.serializers.internal.footer.GroupPlace;

/** The rows of one row group from {@code from} up to {@code to}. */
public record RowRange(DataFile file, int rowGroup, GroupPlace place, long from, long to) {
    public long rows() {
        return to - from;
    }

    public RowRange startingAt(long row) {
        return new RowRange(file, rowGroup, place, row, to);
    }
}
