package io.millrace.source.internal.steps;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.internal.binding.FileBinding;
import io.millrace.serializers.internal.columns.OpenRowGroup;
import io.millrace.serializers.internal.footer.RowGroupInfo;
import io.millrace.serializers.internal.pages.PageMaps;
import io.millrace.serializers.internal.rows.RowReader;
import io.millrace.source.internal.reader.FooterCache;
import io.millrace.splits.internal.steps.RowMarks;
import io.millrace.tensors.TensorBatch;
import java.util.BitSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A row group whose file is open, for as long as {@link DatasetFiles} keeps it so.
 *
 * @param stored how to read it
 * @param file its file's schema, the job's columns in that, and its deleted rows
 * @param known what earlier reads have learnt of it
 */
record OpenGroup(OpenRowGroup stored, FooterCache.Entry file, Known known) {

    /** What is worth keeping between the slices of a row group. */
    static final class Known {
        private static final int CHUNK_BYTES = 400;

        final RowGroupInfo info;
        final long modified;
        private long weight;

        /** Whether it was opened for the work in hand. */
        boolean used;

        final PageMaps pages;

        /** Its stored rows that are kept. */
        @Nullable
        RowMarks kept;

        /** Its kept rows at which a sequence window begins. */
        @Nullable
        RowMarks starts;

        Known(RowGroupInfo info, long modified, long pageRoom) {
            pages = new PageMaps(pageRoom);
            this.info = info;
            this.modified = modified;
        }

        /** What it has gained since the last call. */
        long weigh() {
            long before = weight;
            weight = heapBytes();
            return weight - before;
        }

        /** Each window takes a slice of every lane, so a row group that one did not use is done with for this pass. */
        void dropPagesUnlessUsed() {
            if (!used) {
                pages.dropPages();
                weight = heapBytes();
            }
            used = false;
        }

        long heapBytes() {
            return (long) CHUNK_BYTES * info.chunks().size()
                    + pages.heapBytes()
                    + (kept == null ? 0 : kept.heapBytes())
                    + (starts == null ? 0 : starts.heapBytes());
        }
    }

    /** Goes through the kept rows, sets the bit of each, and hands over the columns that a binding returns of them. */
    void scan(FileBinding binding, BitSet kept, Predicate<TensorBatch> wantsMore) {
        long rows = stored.info().rows();
        if (rows > Integer.MAX_VALUE) {
            throw new DatasetException(
                    name() + " has " + rows
                            + " rows, and steps can be planned under a filter or over windows only in row groups of less than 2^31. Write smaller ones.");
        }
        try (RowReader reader = new RowReader(stored, binding, file.deleted(), 0, rows)) {
            for (boolean more = true; more && reader.position() < rows; ) {
                DatasetFiles.stopIfInterrupted();
                more = wantsMore.test(reader.read(0, kept));
            }
        }
    }

    RowMarks findKept() {
        BitSet kept = new BitSet();
        scan(file.binding().filterAlone(), kept, none -> true);
        return RowMarks.of(kept);
    }

    /** Refuses to go on with a count that no longer holds, since steps would lose or repeat rows. */
    RowMarks checked(RowMarks found, long counted) {
        if (found.size() != counted) {
            throw new DatasetException(name() + " gave " + counted + " rows when it was counted, and gives "
                    + found.size() + ". Put the old file back, or start the job afresh.");
        }
        return found;
    }

    private String name() {
        return stored.file().name() + ", row group " + stored.index() + ",";
    }
}
