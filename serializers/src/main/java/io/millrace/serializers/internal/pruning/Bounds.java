package io.millrace.serializers.internal.pruning;

import io.millrace.serializers.internal.binding.ColumnSource;
import io.millrace.serializers.internal.columns.Conversions;
import io.millrace.serializers.internal.footer.ValueStatistics;
import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.serializers.internal.schema.Node;
import io.millrace.tensors.internal.convert.Conversion;
import io.millrace.tensors.internal.filter.ValueRange;
import io.millrace.tensors.internal.layout.BadRowException;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.shapes.Tensors;
import io.millrace.tensors.internal.values.Scalars;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns the statistics of one stored column into ranges of the type that a filter sees. */
final class Bounds {
    private final Node.Leaf leaf;
    private final Conversion conversion;

    private Bounds(Node.Leaf leaf, Conversion conversion) {
        this.leaf = leaf;
        this.conversion = conversion;
    }

    /** Null where statistics say nothing of the column: it is decoded from cells, or holds structs. */
    static @Nullable Bounds of(ColumnSource source) {
        if (!(source instanceof ColumnSource.Stored stored)
                || stored.holdsCells()
                || !(elementOf(stored.node()) instanceof Node.Leaf leaf)) {
            return null;
        }
        Conversion conversion = Conversion.between(
                leaf.type(),
                Tensors.innermost(source.spec().type()),
                source.spec().allowed());
        return conversion == null ? null : new Bounds(leaf, conversion);
    }

    private static Node elementOf(Node node) {
        return node instanceof Node.Repeated list ? elementOf(list.element()) : node;
    }

    Node.Leaf leaf() {
        return leaf;
    }

    ValueRange range(ValueStatistics statistics, long rows) {
        boolean inList = leaf.maxRepetition() > 0;
        ColumnData bounds = convert(statistics.min(), statistics.max());
        boolean mayHaveValue = inList || statistics.nulls() != rows || bounds != null;
        return new ValueRange(
                bounds,
                inList || statistics.nulls() != 0,
                mayHaveValue,
                mayHaveValue && Scalars.isFloat(leaf.type()) && statistics.nans() != 0,
                false);
    }

    private @Nullable ColumnData convert(byte @Nullable [] min, byte @Nullable [] max) {
        int width = leaf.storedWidth();
        if (min == null || max == null || (width != Layouts.VARIABLE && (min.length != width || max.length != width))) {
            return null;
        }
        byte[] both = Arrays.copyOf(min, min.length + max.length);
        System.arraycopy(max, 0, both, min.length, max.length);
        ColumnData stored = width == Layouts.VARIABLE
                ? new BytesData(new int[] {0, min.length, both.length}, both, null, 0, 2)
                : new FixedData(width, both, null, 0, 2);
        try {
            ColumnData bounds = Conversions.apply(leaf, stored, new ReaderMemory(Long.MAX_VALUE));
            return hasNaN(bounds) ? null : conversion.apply(bounds);
        } catch (BadDataException | BadRowException e) {
            return null;
        }
    }

    /** A writer that let NaN into one bound has compared with it, and may have spoilt the other. */
    private boolean hasNaN(ColumnData bounds) {
        return Scalars.isFloat(leaf.type())
                && (Double.isNaN(Scalars.asDouble(leaf.type(), bounds, 0))
                        || Double.isNaN(Scalars.asDouble(leaf.type(), bounds, 1)));
    }
}
