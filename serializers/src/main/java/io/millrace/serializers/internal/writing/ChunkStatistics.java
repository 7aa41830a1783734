package io.millrace.serializers.internal.writing;

import io.millrace.tensors.ScalarType;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.values.Scalars;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.SizeStatistics;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** What a chunk's footer and its column index say of its values. */
final class ChunkStatistics {
    private final Leaf leaf;
    private final ValueOrder order;
    private final ColumnIndex index = new ColumnIndex(
                    new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), BoundaryOrder.UNORDERED)
            .setNull_counts(new ArrayList<>());
    private ValueOrder.@Nullable Range whole;
    /** False once a page has values and no bounds, after which the chunk has none either. */
    private boolean bounded = true;

    private long nulls;
    private long nans;
    private long arrayBytes;

    ChunkStatistics(Leaf leaf) {
        this.leaf = leaf;
        order = new ValueOrder(leaf);
    }

    void add(Page page) {
        nulls += page.entries() - page.count();
        arrayBytes += page.length() - 4L * page.count();
        ValueOrder.Range range = bounded && page.count() > 0 ? order.of(page) : null;
        bounded &= range != null || page.count() == 0;
        if (!bounded && Scalars.isFloat(leaf.type())) {
            nans += order.countNaNs(page);
        }
        if (range != null) {
            whole = whole == null ? range : order.union(whole, range);
        }
        if (bounded) {
            index.addToNull_pages(range == null);
            index.addToMin_values(ByteBuffer.wrap(range == null ? Bytes.EMPTY : range.min()));
            index.addToMax_values(ByteBuffer.wrap(range == null ? Bytes.EMPTY : range.max()));
            index.addToNull_counts(page.entries() - page.count());
        }
    }

    Statistics statistics() {
        Statistics statistics = new Statistics().setNull_count(nulls);
        if (bounded && whole != null) {
            statistics
                    .setMin_value(whole.min())
                    .setMax_value(whole.max())
                    .setIs_min_value_exact(whole.minExact())
                    .setIs_max_value_exact(whole.maxExact());
        }
        if (Scalars.isFloat(leaf.type())) {
            statistics.setNan_count(nans);
        }
        return statistics;
    }

    /** Of byte arrays, what they take once decoded, which a dictionary hides. */
    @Nullable
    SizeStatistics sizes() {
        return leaf.width() == Layouts.VARIABLE
                ? new SizeStatistics().setUnencoded_byte_array_data_bytes(arrayBytes)
                : null;
    }

    @Nullable
    ColumnIndex columnIndex() {
        return bounded && leaf.type() != ScalarType.NULL ? index : null;
    }
}
