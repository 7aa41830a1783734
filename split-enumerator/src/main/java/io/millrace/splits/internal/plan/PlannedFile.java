package io.millrace.splits.internal.plan;

import static java.util.Objects.requireNonNull;

import io.millrace.serializers.internal.footer.GroupPlace;
import org.jspecify.annotations.Nullable;

/**
 * A file in a plan.
 *
 * @param file which file
 * @param firstGroup the number of its first row group, counted through the whole dataset
 * @param groupRows the rows of each of its row groups; 0 for one that the filter rules out
 * @param places where those that have rows stand, by their index in the file
 */
public record PlannedFile(
        DataFile file,
        int firstGroup,
        long[] groupRows,
        @Nullable GroupPlace[] places) {
    public RowRange range(int rowGroup, long from, long to) {
        return new RowRange(file, rowGroup, requireNonNull(places[rowGroup]), from, to);
    }
}
