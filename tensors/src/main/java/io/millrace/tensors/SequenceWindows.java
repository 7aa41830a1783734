package io.millrace.tensors;

import static java.util.Objects.requireNonNull;

import io.millrace.tensors.internal.windows.Gap;
import io.millrace.tensors.internal.windows.Offsets;
import io.millrace.tensors.internal.windows.WindowSpec;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads windows of consecutive rows in place of rows, as Petastorm's NGram does. Immutable: each method gives a changed
 * copy.
 *
 * <pre>{@code
 * SequenceWindows.of(10, "time").maxGap(Duration.ofSeconds(30)).entity("user").offsets("label", 9);
 * }</pre>
 *
 * <p>Each file must be sorted by time, or by {@linkplain #entity entity} and then time. A window never spans files.
 * Every column keeps its name and becomes a sequence: numbers, booleans and tensors of a fixed shape become a tensor
 * whose first dimension is the sequence, and anything else a list.
 *
 * <p>Names and types are checked when the windows meet a dataset.
 */
public final class SequenceWindows implements Serializable {
    private static final long serialVersionUID = 1L;

    private final WindowSpec spec;

    private SequenceWindows(WindowSpec spec) {
        this.spec = spec;
    }

    /**
     * A window of {@code length} rows from every row on, however far apart their times are.
     *
     * @param timeColumn holds integers, floats, decimals, dates, times or timestamps, none of them null or NaN
     */
    public static SequenceWindows of(int length, String timeColumn) {
        return new SequenceWindows(
                new WindowSpec(length, requireNonNull(timeColumn, "timeColumn"), null, true, null, Map.of()));
    }

    /**
     * The most by which the times of neighbours in a window may differ, for a time column of numbers. Integers and
     * decimals are compared exactly. Floats carry rounding errors, so leave some room: 0.4 - 0.3 is more than 0.1.
     */
    public SequenceWindows maxGap(Number gap) {
        return new SequenceWindows(spec.withMaxGap(Gap.of(requireNonNull(gap, "gap"))));
    }

    /** The most by which the times of neighbours in a window may differ, for dates, times and timestamps. */
    public SequenceWindows maxGap(Duration gap) {
        return new SequenceWindows(spec.withMaxGap(Gap.of(requireNonNull(gap, "gap"))));
    }

    /** Begins each window after the end of the last, so that no row is in two. */
    public SequenceWindows noOverlap() {
        return new SequenceWindows(spec.noOverlap());
    }

    /** Keeps each window within one value of a column, such as a user or a sensor. Null counts as a value. */
    public SequenceWindows entity(String column) {
        return new SequenceWindows(spec.withEntity(requireNonNull(column, "column")));
    }

    /**
     * Takes only some rows of each window for a column, in the order given. With a single offset the column keeps its
     * plain type. A later call with the same {@code column} replaces this one.
     *
     * @param column an exact name, else a regular expression that must match whole names; a name comes before a pattern
     * @param offsets from 0 for a window's first row to {@code length - 1} for its last
     */
    public SequenceWindows offsets(String column, int... offsets) {
        return new SequenceWindows(spec.withOffsets(requireNonNull(column, "column"), Offsets.of(column, offsets)));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SequenceWindows windows && spec.equals(windows.spec);
    }

    @Override
    public int hashCode() {
        return spec.hashCode();
    }

    @Override
    public String toString() {
        return spec.toString();
    }
}
