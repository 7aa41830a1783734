package io.millrace.serializers.internal.rows;

import io.millrace.serializers.internal.binding.ColumnSource;
import io.millrace.serializers.internal.binding.FileBinding;
import io.millrace.serializers.internal.columns.OpenRowGroup;
import io.millrace.serializers.internal.pruning.LookUp;
import io.millrace.serializers.internal.pruning.Pruner;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.filter.Condition;
import io.millrace.tensors.internal.filter.Verdict;
import io.millrace.tensors.internal.layout.Batches;
import io.millrace.tensors.internal.layout.ColumnData;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows that a job keeps out of a range of one row group. Under a filter it reads a window of the tested
 * columns, finds the rows to keep, and only then reads the other columns, for those rows alone. Where
 * statistics prove that all rows pass, nothing is tested.
 */
public final class RowReader implements AutoCloseable {
    /** A filter that keeps no more rows of a window is taken for a look-up, and nothing is fetched beyond them. */
    private static final int FEW_ROWS = 4;

    private final OpenRowGroup group;
    private final FileBinding binding;
    private final @Nullable LongPredicate deleted;
    private final long end;
    private final Deque<Pruner.Span> candidates;
    private final TensorSchema testedSchema;
    private final ColumnsReader tested;
    private final ColumnsReader payload;
    private final int payloadSize;
    /** For each column that is returned, its place among the tested ones, or -1. */
    private final int[] testedAt;

    private final ColumnData[] window;
    private final boolean sparse;
    private final RowsAhead testedAhead;
    /** Under a filter, the other columns are expected only once a row is kept. */
    private RowsAhead payloadAhead;

    private long payloadExpectedTo;
    private long windowStart;
    private long windowEnd;
    /** The rows of the window that are kept and not yet delivered. */
    private RowSet kept = RowSet.EMPTY;

    /** {@code deleted} tests a row's number within the file. */
    public RowReader(OpenRowGroup group, FileBinding job, @Nullable LongPredicate deleted, long from, long to) {
        Objects.checkFromToIndex(from, to, group.info().rows());
        this.group = group;
        Pruner pruner = new Pruner(job);
        Verdict verdict = pruner.judge(group.info());
        binding = verdict == Verdict.ALL ? job.withoutFilter() : job;
        this.deleted = deleted;
        end = to;
        windowEnd = from;
        Pruner.Span whole = new Pruner.Span(from, to);
        candidates = new ArrayDeque<>(verdict == Verdict.ALL ? List.of(whole) : prune(pruner, group, whole));
        sparse = candidates.stream().mapToLong(span -> span.to() - span.from()).sum()
                < group.info().rows() / 2;
        testedSchema = FileBinding.schemaOf(binding.tested());
        tested = new ColumnsReader(group, binding.tested(), sparse);
        List<ColumnSource> others = binding.payload();
        payload = new ColumnsReader(group, others, sparse);
        payloadSize = others.size();
        testedAt =
                binding.returned().stream().mapToInt(binding.tested()::indexOf).toArray();
        window = new ColumnData[testedSchema.size()];
        testedAhead = new RowsAhead(group, binding.tested(), candidatesFrom(from), sparse);
        payloadExpectedTo = binding.condition() == null ? to : from;
        payloadAhead = new RowsAhead(group, others, candidatesFrom(binding.condition() == null ? from : to), sparse);
    }

    private long[] candidatesFrom(long row) {
        return candidates.stream()
                .filter(span -> span.to() > row)
                .flatMapToLong(span -> LongStream.of(Math.max(row, span.from()), span.to()))
                .toArray();
    }

    private void expectPayload() {
        if (kept.row(0) >= payloadExpectedTo && group.file().readsAhead()) {
            payloadAhead.close();
            boolean few = kept.size() <= FEW_ROWS && windowEnd - windowStart > 256L * kept.size();
            payloadExpectedTo = few ? kept.row(kept.size() - 1) + 1 : end;
            long[] spans = few
                    ? LongStream.range(0, 2L * kept.size())
                            .map(i -> kept.row((int) i / 2) + i % 2)
                            .toArray()
                    : candidatesFrom(kept.row(0));
            payloadAhead = new RowsAhead(group, binding.payload(), spans, sparse);
        }
        payloadAhead.awaitScouts();
    }

    /** Whether all that it is known to need has been asked of the store. */
    public boolean isUnderWay() {
        return testedAhead.isUnderWay() && payloadAhead.isUnderWay();
    }

    /** If its first bytes are on their way, waits until any request ends, and returns true. */
    public boolean awaitNews() {
        return testedAhead.awaitNews() || payloadAhead.awaitNews();
    }

    /** What its columns take in the file, as far as they are read ahead. */
    public long bytesReadAhead() {
        return testedAhead.chunkBytes() + payloadAhead.chunkBytes();
    }

    /** A small look-up was made in planning, and the row group is here because it passed. */
    private static List<Pruner.Span> prune(Pruner pruner, OpenRowGroup group, Pruner.Span span) {
        LookUp lookUp = pruner.lookUp(group.info());
        return lookUp != null && !lookUp.isSmall() && lookUp.rulesOut(group.file())
                ? List.of()
                : pruner.candidates(group.file(), group.info(), span);
    }

    /** The row before which all are delivered or ruled out. A reader that starts there gives the rest. */
    public long position() {
        if (kept.size() > 0) {
            return kept.row(0);
        }
        Pruner.Span span = nextSpan();
        return span == null ? end : Math.max(windowEnd, span.from());
    }

    /** Moves on by at most a few megabytes, and returns the rows kept on the way, which may be none. */
    public TensorBatch read(int epoch) {
        return read(epoch, null);
    }

    /** As the other, and sets the bit of each row returned. The row group has at most 2^31 rows. */
    public TensorBatch read(int epoch, @Nullable BitSet returned) {
        Pruner.Span span = kept.size() > 0 ? candidates.peek() : nextSpan();
        if (span != null && kept.size() == 0) {
            openWindow(RowSet.between(position(), span.to()), span.to());
        }
        if (span == null || kept.size() == 0) {
            return TensorBatch.builder(binding.schema()).build().withEpoch(epoch);
        }
        ColumnData[] others = new ColumnData[payloadSize];
        expectPayload();
        int count = payload.read(kept, span.to(), others);
        ColumnData[] columns = new ColumnData[binding.schema().size()];
        for (int i = 0, other = 0; i < columns.length; i++) {
            columns[i] = testedAt[i] >= 0 ? kept.pick(window[testedAt[i]], windowStart, count) : others[other++];
        }
        for (int i = 0; returned != null && i < count; i++) {
            returned.set((int) kept.row(i));
        }
        kept = kept.drop(count);
        return Batches.of(binding.schema(), columns, count, epoch);
    }

    private Pruner.@Nullable Span nextSpan() {
        while (!candidates.isEmpty() && candidates.element().to() <= windowEnd) {
            candidates.remove();
        }
        return candidates.peek();
    }

    private void openWindow(RowSet rows, long horizon) {
        Condition condition = binding.condition();
        windowStart = rows.row(0);
        if (condition == null && deleted == null) {
            kept = rows;
            windowEnd = windowStart + rows.size();
            return;
        }
        testedAhead.awaitScouts();
        int count = tested.read(rows, horizon, window);
        windowEnd = windowStart + count;
        int[] offsets = new int[count];
        if (condition == null) {
            Arrays.setAll(offsets, row -> row);
        } else {
            count = condition.select(Batches.of(testedSchema, window.clone(), count, 0), offsets);
        }
        kept = new RowSet(windowStart, offsets, 0, deleted == null ? count : dropDeleted(deleted, offsets, count));
    }

    private int dropDeleted(LongPredicate isDeleted, int[] offsets, int count) {
        int live = 0;
        for (int i = 0; i < count; i++) {
            if (!isDeleted.test(group.info().firstRow() + windowStart + offsets[i])) {
                offsets[live++] = offsets[i];
            }
        }
        return live;
    }

    @Override
    public void close() {
        testedAhead.close();
        payloadAhead.close();
        tested.close();
        payload.close();
    }
}
