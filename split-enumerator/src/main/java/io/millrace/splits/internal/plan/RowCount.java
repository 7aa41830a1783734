package io.millrace.splits.internal.plan;

import java.util.List;

/** A number of rows or, where only reading them would tell, the most that it can be. */
public record RowCount(long rows, boolean exact) {
    public static RowCount sum(List<RowCount> counts) {
        return new RowCount(
                counts.stream().mapToLong(RowCount::rows).sum(), counts.stream().allMatch(RowCount::exact));
    }
}
