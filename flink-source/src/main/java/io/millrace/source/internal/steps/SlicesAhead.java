package io.millrace.source.internal.steps;

import io.millrace.serializers.internal.binding.ColumnSource;
import io.millrace.serializers.internal.rows.ChosenRows;
import io.millrace.serializers.internal.rows.RowsAhead;
import io.millrace.splits.internal.steps.StepGroup;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells remote files of the reads that make up a window, in their order: band after band of columns, and in each band
 * part after part of the slices. A window may have thousands of them, so it keeps only some way ahead.
 */
final class SlicesAhead implements AutoCloseable {
    private static final int LEAST_AHEAD = 64;

    private record Piece(DatasetFiles files, RowLocator.Part part) {}

    private final List<Piece> pieces = new ArrayList<>();
    private final List<Integer> bandEnds;
    private final Deque<RowsAhead> expected = new ArrayDeque<>();
    private final long reads;
    private long told;

    SlicesAhead(List<RowLocator.Located> slices, List<Integer> bandEnds) {
        this.bandEnds = bandEnds;
        slices.forEach(slice -> slice.parts().forEach(part -> pieces.add(new Piece(slice.files(), part))));
        reads = (long) pieces.size() * bandEnds.size();
    }

    /** Opens the row groups of the first slices side by side. */
    static void openFirst(List<RowLocator.Located> slices) {
        Map<DatasetFiles, List<StepGroup>> groups = new LinkedHashMap<>();
        slices.stream()
                .limit(LEAST_AHEAD)
                .forEach(slice -> groups.computeIfAbsent(slice.files(), files -> new ArrayList<>())
                        .add(slice.parts().get(0).group()));
        groups.forEach(DatasetFiles::openTogether);
    }

    /** The expectation of the next read, which the caller closes after it. */
    RowsAhead next() {
        tell();
        RowsAhead next = expected.element();
        next.awaitScouts();
        return expected.remove();
    }

    /** Has the first reads begun, or further ones if few are left. */
    void tell() {
        if (expected.size() >= LEAST_AHEAD || told == reads) {
            return;
        }
        long end = Math.min(reads, told + 2 * LEAST_AHEAD - expected.size());
        Map<DatasetFiles, List<StepGroup>> groups = new LinkedHashMap<>();
        for (long read = told; read < end; read++) {
            Piece piece = pieces.get((int) (read % pieces.size()));
            groups.computeIfAbsent(piece.files(), files -> new ArrayList<>())
                    .add(piece.part().group());
        }
        groups.forEach(DatasetFiles::openTogether);
        for (; told < end; told++) {
            Piece piece = pieces.get((int) (told % pieces.size()));
            int band = (int) (told / pieces.size());
            OpenGroup group = piece.files().open(piece.part().group());
            List<ColumnSource> sources =
                    group.file().returned().subList(band == 0 ? 0 : bandEnds.get(band - 1), bandEnds.get(band));
            expected.add(ChosenRows.expect(group.stored(), sources, piece.part().rows()));
        }
    }

    /** Whether all reads have been asked for. If so, the page maps now hold what their scouts found. */
    boolean isUnderWay() {
        boolean underWay = told == reads && expected.stream().allMatch(RowsAhead::isUnderWay);
        if (underWay) {
            expected.forEach(RowsAhead::awaitScouts);
        }
        return underWay;
    }

    @Override
    public void close() {
        expected.forEach(RowsAhead::close);
        expected.clear();
    }
}
