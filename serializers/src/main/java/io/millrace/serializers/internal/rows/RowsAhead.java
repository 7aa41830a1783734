package io.millrace.serializers.internal.rows;

import io.millrace.serializers.internal.binding.ColumnSource;
import io.millrace.serializers.internal.columns.OpenRowGroup;
import io.millrace.serializers.internal.footer.ChunkInfo;
import io.millrace.serializers.internal.io.ByteRange;
import io.millrace.serializers.internal.io.ByteSource;
import io.millrace.serializers.internal.io.Expectation;
import io.millrace.serializers.internal.io.Wanted;
import io.millrace.serializers.internal.pages.ChunkRanges;
import io.millrace.serializers.internal.pages.PageMap;
import io.millrace.serializers.internal.schema.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Tells a file that reads ahead of some rows of some columns. Where their pages lie is found for all columns at once. */
public final class RowsAhead implements AutoCloseable {
    /** A map, and the copy of it on which a scout works. */
    private record Scouted(PageMap map, PageMap copy) {}

    private final List<Scouted> scouted = new ArrayList<>();
    private final Expectation expectation;
    private long bytes;

    /** The spans are given by their bounds: first row, row after the last, and so on. */
    RowsAhead(OpenRowGroup group, List<ColumnSource> sources, long[] spans, boolean sparse) {
        if (!group.file().readsAhead() || spans.length == 0) {
            expectation = Expectation.NONE;
            return;
        }
        List<ByteRange> ranges = new ArrayList<>();
        List<Function<ByteSource, List<ByteRange>>> scouts = new ArrayList<>();
        for (Node.Leaf leaf : leavesOf(sources)) {
            ChunkInfo chunk = group.info().chunks().get(leaf.index());
            PageMap map = group.maps().of(group.info(), leaf.index());
            bytes += chunk.length();
            if (chunk.obstacle() != null) {
                continue;
            }
            if (ChunkRanges.needsScout(map, spans[0], spans[spans.length - 1], sparse)) {
                PageMap copy = map.copy();
                scouted.add(new Scouted(map, copy));
                scouts.add(source -> {
                    ChunkRanges.scout(group.file().through(source), leaf, copy, spans[0]);
                    return ChunkRanges.of(copy, spans, sparse);
                });
            } else {
                ranges.addAll(ChunkRanges.of(map, spans, sparse));
            }
        }
        expectation = group.file().expect(new Wanted(ranges, scouts, Wanted.Proof.RANGES));
    }

    static List<Node.Leaf> leavesOf(List<ColumnSource> sources) {
        return sources.stream()
                .flatMap(
                        source -> source instanceof ColumnSource.Stored stored ? stored.node().leaves().stream() : null)
                .toList();
    }

    /** To be called before the rows are read, so that the reader goes straight to the pages that were found. */
    public void awaitScouts() {
        if (!scouted.isEmpty()) {
            expectation.awaitScouts();
            scouted.forEach(each -> each.map().learnFrom(each.copy()));
            scouted.clear();
        }
    }

    boolean awaitNews() {
        return expectation.awaitNews();
    }

    /** Whether all the bytes have been asked for. */
    public boolean isUnderWay() {
        return expectation.isUnderWay();
    }

    /** The stored size of the columns in the whole row group. */
    long chunkBytes() {
        return bytes;
    }

    @Override
    public void close() {
        expectation.close();
    }
}
