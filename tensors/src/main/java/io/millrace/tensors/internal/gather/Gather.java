package io.millrace.tensors.internal.gather;

import static java.util.Objects.requireNonNull;

import io.millrace.tensors.internal.layout.Bits;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.FixedListData;
import io.millrace.tensors.internal.layout.ListData;
import io.millrace.tensors.internal.layout.StructData;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The one kernel that moves rows: shuffling, selecting and concatenating all end here. */
public final class Gather {
    private Gather() {}

    /** Copies the picked rows of columns of one type into a new column. */
    public static ColumnData column(ColumnData[] sources, Picks picks) {
        byte[] validity = validity(sources, picks);
        ColumnData first = sources[0];
        if (first instanceof FixedData fixed) {
            return new FixedData(
                    fixed.width(), FixedGather.values(sources, fixed.width(), picks), validity, 0, picks.rows());
        } else if (first instanceof BytesData) {
            return bytes(sources, picks, validity);
        } else if (first instanceof ListData) {
            return lists(sources, picks, validity);
        } else if (first instanceof FixedListData fixed) {
            return fixedLists(sources, fixed.size(), picks, validity);
        }
        ColumnData[] fields = new ColumnData[((StructData) first).children().size()];
        Arrays.setAll(
                fields,
                i -> column(
                        children(
                                sources,
                                source -> ((StructData) source).children().get(i)),
                        picks));
        return new StructData(List.of(fields), validity, 0, picks.rows());
    }

    /** Copies some rows of one column. */
    public static ColumnData rows(ColumnData source, int[] rows) {
        return column(new ColumnData[] {source}, Picks.rows(new int[rows.length], rows));
    }

    private static BytesData bytes(ColumnData[] sources, Picks picks, byte @Nullable [] validity) {
        byte[][] values = new byte[sources.length][];
        int[][] offsets = new int[sources.length][];
        for (int i = 0; i < sources.length; i++) {
            values[i] = ((BytesData) sources[i]).values();
            offsets[i] = ((BytesData) sources[i]).offsets();
        }
        int[] gathered = newOffsets(sources, offsets, picks);
        Picks ranges = spans(sources, offsets, picks, gathered);
        int[] which = ranges.sources();
        int[] starts = ranges.starts();
        int[] lengths = requireNonNull(ranges.lengths());
        byte[] target = new byte[ranges.rows()];
        int at = 0;
        for (int i = 0; i < lengths.length; i++) {
            Bytes.append(values[which[i]], starts[i], target, at, lengths[i]);
            at += lengths[i];
        }
        return new BytesData(gathered, target, validity, 0, picks.rows());
    }

    private static ListData lists(ColumnData[] sources, Picks picks, byte @Nullable [] validity) {
        int[][] offsets = new int[sources.length][];
        Arrays.setAll(offsets, i -> ((ListData) sources[i]).offsets());
        int[] gathered = newOffsets(sources, offsets, picks);
        Picks ranges = spans(sources, offsets, picks, gathered);
        ColumnData child = column(children(sources, source -> ((ListData) source).child()), ranges);
        return new ListData(gathered, child, validity, 0, picks.rows());
    }

    /** Room for the picked rows' offsets. A few runs can stand for so many rows that the limit must be checked first. */
    private static int[] newOffsets(ColumnData[] sources, int[][] offsets, Picks picks) {
        if (picks.lengths() != null) {
            long total = 0;
            for (int i = 0; i < picks.entries(); i++) {
                int source = picks.sources()[i];
                int row = sources[source].offset() + picks.starts()[i];
                total += offsets[source][row + picks.length(i)] - offsets[source][row];
            }
            Bytes.arrayLength(total);
        }
        return new int[picks.rows() + 1];
    }

    /** Fills in the picked rows' new offsets, and returns the ranges that those rows cover one level down. */
    private static Picks spans(ColumnData[] sources, int[][] offsets, Picks picks, int[] gathered) {
        int[] bases = bases(sources);
        int[] which = picks.sources();
        int[] rows = picks.starts();
        int[] starts = new int[picks.entries()];
        int[] lengths = new int[starts.length];
        long total = 0;
        if (picks.lengths() == null) {
            for (int i = 0; i < starts.length; i++) {
                int[] source = offsets[which[i]];
                int row = bases[which[i]] + rows[i];
                starts[i] = source[row];
                lengths[i] = source[row + 1] - source[row];
                total += lengths[i];
                gathered[i + 1] = (int) total;
            }
        } else {
            int at = 0;
            for (int i = 0; i < starts.length; i++) {
                int[] source = offsets[which[i]];
                int row = bases[which[i]] + rows[i];
                int count = picks.length(i);
                starts[i] = source[row];
                lengths[i] = source[row + count] - source[row];
                int shift = (int) total - source[row];
                for (int k = 1; k <= count; k++) {
                    gathered[at + k] = source[row + k] + shift;
                }
                at += count;
                total += lengths[i];
            }
        }
        return new Picks(which, starts, lengths, Bytes.arrayLength(total));
    }

    private static FixedListData fixedLists(ColumnData[] sources, int size, Picks picks, byte @Nullable [] validity) {
        int[] starts = new int[picks.entries()];
        int[] lengths = new int[starts.length];
        for (int i = 0; i < starts.length; i++) {
            starts[i] = picks.starts()[i] * size;
            lengths[i] = picks.length(i) * size;
        }
        ColumnData[] children = children(sources, source -> ((FixedListData) source).child());
        ColumnData child = column(children, Picks.ranges(picks.sources(), starts, lengths));
        return new FixedListData(size, child, validity, 0, picks.rows());
    }

    private static byte @Nullable [] validity(ColumnData[] sources, Picks picks) {
        boolean any = false;
        for (ColumnData source : sources) {
            any |= source.validity() != null;
        }
        if (!any) {
            return null;
        }
        byte[][] bitmaps = new byte[sources.length][];
        Arrays.setAll(bitmaps, i -> sources[i].validity());
        int[] bases = bases(sources);
        int[] which = picks.sources();
        int[] starts = picks.starts();
        byte[] target = new byte[Bits.bytesFor(picks.rows())];
        int at = 0;
        for (int i = 0; i < picks.entries(); i++) {
            byte[] bits = bitmaps[which[i]];
            int start = bases[which[i]] + starts[i];
            int count = picks.length(i);
            if (count == 1) {
                int bit = bits == null ? 1 : (bits[start >>> 3] >>> (start & 7)) & 1;
                target[at >>> 3] |= (byte) (bit << (at & 7));
            } else if (bits == null) {
                Bits.setRange(target, at, count);
            } else {
                Bits.copy(bits, start, target, at, count);
            }
            at += count;
        }
        return Bits.count(target, 0, at) == at ? null : target;
    }

    private static int[] bases(ColumnData[] sources) {
        int[] bases = new int[sources.length];
        for (int i = 0; i < bases.length; i++) {
            bases[i] = sources[i].offset();
        }
        return bases;
    }

    private static ColumnData[] children(ColumnData[] sources, UnaryOperator<ColumnData> child) {
        ColumnData[] children = new ColumnData[sources.length];
        for (int i = 0; i < children.length; i++) {
            children[i] = child.apply(sources[i]);
        }
        return children;
    }
}
