package io.millrace.splits.internal.plan;

/** The rows of one row group from {@code from} up to {@code to}. */
public record RowRange(DataFile file, int rowGroup, long from, long to) {
    public long rows() {
        return to - from;
    }
}
