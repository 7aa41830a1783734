package io.millrace.tensors.internal.gather;

import io.millrace.tensors.internal.layout.ColumnData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Puts the rows of one column after another in the same new order, and cuts them into outputs. Working a column at a
 * time keeps the random accesses within what the cache can hold.
 */
public final class Reordering {
    private final int[] order;
    private final int[] bounds;
    private final NarrowGather narrow;
    private final StringGather strings;
    private final ListScatter lists;
    private final TensorScatter tensors;
    private final CacheWarmer warmer = new CacheWarmer();
    private TwoPasses passes;
    private int narrowColumns;

    // The picks hold for sources of these lengths.
    private int[] lengths = new int[0];
    private List<Picks> picks = List.of();

    /**
     * Makes a reordering.
     *
     * @param order a permutation of the rows, which are numbered through all sources
     * @param bounds where in the order each output begins, and where the last ends
     */
    public Reordering(int[] order, int[] bounds, OutputArrays arrays) {
        this.order = order;
        this.bounds = bounds;
        passes = TwoPasses.direct(order);
        narrow = new NarrowGather(order, bounds, arrays);
        strings = new StringGather(order, bounds, arrays);
        lists = new ListScatter(order, bounds, arrays);
        tensors = new TensorScatter(order, bounds, arrays);
    }

    /** The outputs of a column that comes in one or more parts. */
    public ColumnData[] apply(ColumnData[] sources) {
        if (narrow.suits(sources)) {
            return narrow.reorder(sources, nextPasses());
        } else if (strings.suits(sources)) {
            return strings.reorder(sources, nextPasses());
        } else if (lists.suits(sources)) {
            return lists.reorder(sources);
        } else if (tensors.suits(sources)) {
            return tensors.reorder(sources);
        }
        int[] present = Arrays.stream(sources).mapToInt(ColumnData::length).toArray();
        if (!Arrays.equals(present, lengths)) {
            lengths = present;
            picks = locate();
        }
        warmer.warm(sources, order.length);
        ColumnData[] outputs = new ColumnData[picks.size()];
        for (int i = 0; i < outputs.length; i++) {
            outputs[i] = Gather.column(sources, picks.get(i));
        }
        return outputs;
    }

    /** Working out the two passes costs as much as they save on a few columns. */
    private TwoPasses nextPasses() {
        if (++narrowColumns == 3) {
            passes = TwoPasses.of(order, bounds);
        }
        return passes;
    }

    /** Finds each row's source. */
    private List<Picks> locate() {
        int[] firstRows = new int[lengths.length + 1];
        int[] sourceOf = new int[order.length];
        for (int i = 0; i < lengths.length; i++) {
            firstRows[i + 1] = firstRows[i] + lengths[i];
            Arrays.fill(sourceOf, firstRows[i], firstRows[i + 1], i);
        }
        List<Picks> located = new ArrayList<>();
        for (int output = 0; output + 1 < bounds.length; output++) {
            int[] sources = new int[bounds[output + 1] - bounds[output]];
            int[] rows = new int[sources.length];
            for (int i = 0; i < rows.length; i++) {
                int row = order[bounds[output] + i];
                sources[i] = sourceOf[row];
                rows[i] = row - firstRows[sources[i]];
            }
            located.add(Picks.rows(sources, rows));
        }
        return located;
    }
}
