package io.millrace.serializers.internal.columns;

import static java.util.Objects.requireNonNull;

import io.millrace.serializers.internal.encodings.RunMarks;
import io.millrace.serializers.internal.encodings.ValueBuffer;
import io.millrace.serializers.internal.encodings.ValueDecoder;
import io.millrace.serializers.internal.footer.ChunkInfo;
import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.serializers.internal.pages.DataPage;
import io.millrace.serializers.internal.pages.PageReader;
import io.millrace.serializers.internal.schema.Node;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.Layouts;
import org.jspecify.annotations.Nullable;

/** Decodes whole rows of one column chunk, across its pages and within a budget of bytes. */
final class LeafReader {
    /** One leaf's share of a batch: its nesting, and a value or a null for each of its innermost slots. */
    record Part(Nesting nesting, ColumnData values) {}

    /** How much more to decode at a time while finishing a row that is over the budget. */
    private static final long OVERTIME_BYTES = 256 << 10;

    private final Node.Leaf leaf;
    private final PageReader pages;
    private final ReaderMemory memory;
    private final LevelWalker levels;
    private final ValueBuffer whole;
    /** What any entry may add: a slot at each depth, the innermost at the width that it is read as. */
    private final long bytesPerEntry;

    private final int slotWidth;

    /** That buffer or, while there is a header, one of values without it. */
    private ValueBuffer values;

    private byte @Nullable [] header;
    private @Nullable DataPage page;
    private @Nullable ValueDecoder decoder;
    private double bytesPerRow;
    /** The rows taken or skipped. */
    private long passed;

    LeafReader(Node.Leaf leaf, ChunkInfo chunk, long rows, PageReader pages, ValueBuffer values, ReaderMemory memory) {
        this.leaf = leaf;
        this.pages = pages;
        this.memory = memory;
        levels = new LevelWalker(leaf, memory);
        this.values = values;
        whole = values;
        boolean variable = leaf.storedWidth() == Layouts.VARIABLE;
        slotWidth = Math.max(variable ? 4 : leaf.storedWidth(), Layouts.width(leaf.type()));
        bytesPerEntry = slotWidth + 4L * leaf.maxRepetition();
        bytesPerRow = ((double) chunk.entries() * slotWidth + (variable ? chunk.uncompressedLength() : 0)) / rows
                + 4.0 * leaf.maxRepetition();
    }

    Node.Leaf leaf() {
        return leaf;
    }

    /** A guess from the footer at first, and then the measure of the last rows decoded. */
    double bytesPerRow() {
        return bytesPerRow;
    }

    /**
     * Decodes until {@code wanted} rows are at hand, or until the budget is spent and a row is complete.
     *
     * @return the rows at hand: at least one, and no more than wanted
     */
    int fill(int wanted, long budget) {
        int target = wanted;
        while (levels.rows() < target || (levels.rows() == target && rowContinues())) {
            if (levels.entriesLeft() == 0) {
                nextPage();
            }
            long room = budget - sizeInBytes();
            if (room <= 0) {
                target = Math.max(1, levels.rows());
            }
            decode(target, room, budget);
        }
        bytesPerRow = (double) sizeInBytes() / levels.rows();
        return target;
    }

    private void decode(int rowLimit, long left, long budget) {
        boolean overBudget = left <= 0;
        long room = overBudget ? OVERTIME_BYTES : left;
        // A page of nulls may have no values section, so a decoder is made only where there is one, or must be.
        if (decoder == null && requireNonNull(page).values().remaining() > 0) {
            decoder = newDecoder();
        }
        long perEntry = Math.max(bytesPerEntry, decoder == null ? 0 : decoder.bytesPerValue());
        levels.walk(rowLimit, (int) Math.min(Math.max(1, room / perEntry), Integer.MAX_VALUE));
        double growth = growth(rowLimit, overBudget);
        long ceiling = overBudget ? Bytes.MAX_ARRAY : budget;
        if (header != null) {
            values.expect(growth, ceiling);
            readStripped(header);
        }
        int count = levels.values() - values.count();
        if (count > 0) {
            values.expect(growth, ceiling);
            pages.fetchValues(requireNonNull(page).values(), count);
            (decoder == null ? newDecoder() : decoder).read(count, values);
        }
        if (levels.nulls() > 0) {
            memory.check((long) levels.nulls() * slotWidth, "a row");
        }
    }

    /** Goes back to whole byte arrays at one of another kind, or if most are null, since a null then takes a whole width. */
    private void readStripped(byte[] expected) {
        int count = levels.values() - values.count();
        if (levels.nulls() > levels.values()
                || decoder == null
                || decoder.readStripped(count, expected, values) < count) {
            whole.addUnstripped(expected, values);
            values = whole;
            header = null;
        }
    }

    /**
     * Says that the next byte arrays are likely to be this header and then so many bytes. If all of a batch are, it is
     * taken as those bytes alone, in a column of that width.
     */
    void expectCells(byte[] likelyHeader, int width) {
        if (levels.rows() == 0) {
            header = likelyHeader;
            values = whole.stripped(width);
        }
    }

    /** How many times the present values the batch is likely to hold, so that its buffer is allocated once. */
    private double growth(int rowLimit, boolean overBudget) {
        boolean flat = leaf.maxRepetition() == 0;
        if (levels.rows() == rowLimit) {
            boolean complete = flat || (levels.entriesLeft() > 0 ? levels.atRowStart() : !pages.hasNext());
            // A row that has outrun the budget is no average one. Small steps would copy it over and over.
            return complete ? 1 : overBudget ? 1.5 : 1 + 1.0 / rowLimit;
        }
        // A few rows say little about many: grow in steps rather than trust them, unless room to spare costs nothing.
        double factor = (double) rowLimit / levels.rows();
        return flat && leaf.storedWidth() != Layouts.VARIABLE
                ? factor
                : Math.min(1.06 * factor, memory.lendsValues() ? factor + 8 : 8);
    }

    /** In a v1 page a row may run on into the next, so only the entry after it can tell that it has ended. */
    private boolean rowContinues() {
        if (leaf.maxRepetition() == 0 || (levels.entriesLeft() == 0 && pages.endsWithRow(passed + levels.rows()))) {
            return false;
        } else if (levels.entriesLeft() == 0) {
            nextPage();
        }
        return !levels.atRowStart();
    }

    private void nextPage() {
        if (!pages.hasNext()) {
            throw BadDataException.damaged("it holds fewer rows than the footer says");
        }
        page = pages.next(passed + levels.rows());
        decoder = null;
        levels.startPage(page);
        if (pages.isIndexed() && !levels.atRowStart()) {
            throw BadDataException.damaged("a page begins within a row, which its page index rules out");
        }
    }

    private ValueDecoder newDecoder() {
        DataPage current = requireNonNull(page);
        return ValueDecoder.of(leaf, current.encoding(), current.values(), current.entries(), pages.dictionary());
    }

    private long sizeInBytes() {
        long converted =
                (long) values.count() * (slotWidth - (leaf.storedWidth() == Layouts.VARIABLE ? 4 : leaf.storedWidth()));
        return values.sizeInBytes() + converted + (long) levels.nulls() * slotWidth + levels.offsetBytes();
    }

    /** Gives away the first rows at hand. */
    Part take(int rows) {
        Nesting nesting = levels.take(rows);
        passed += rows;
        ColumnData dense = Conversions.apply(leaf, values.take(nesting.values()), memory);
        byte[] validity = nesting.validity()[leaf.definedAt()];
        int slots = nesting.slots()[leaf.maxRepetition()];
        return new Part(nesting, validity == null ? dense : NullSpreader.spread(dense, validity, slots, memory));
    }

    /** Passes on to a later row of the chunk, and decodes no value on the way. */
    void skipTo(long row) {
        int atHand = (int) Math.min(row - passed, levels.rows());
        if (atHand > 0) {
            values.take(levels.take(atHand).values());
            passed += atHand;
        }
        if (passed < row) {
            skipInPage(row);
            while (levels.entriesLeft() == 0) {
                passed = pages.moveTo(row, passed);
                nextPage();
                skipInPage(row);
            }
        }
    }

    private void skipInPage(long row) {
        LevelWalker.Skipped skipped = levels.skip(row - passed);
        passed += skipped.rows();
        if (levels.entriesLeft() > 0 && skipped.values() > 0) {
            RunMarks marks = decoder == null ? pages.marks() : null;
            decoder = decoder == null ? newDecoder() : decoder;
            if (marks == null) {
                decoder.skip(skipped.values());
            } else {
                decoder.skipFirst(skipped.values(), marks);
            }
        }
    }

    /** Called after the last row that the footer counts. */
    void checkExhausted() {
        if (levels.rows() > 0 || levels.entriesLeft() > 0 || pages.hasNext()) {
            throw BadDataException.damaged("it holds more rows than the footer says");
        }
    }

    void release() {
        pages.release();
        whole.release();
    }

    PageReader pages() {
        return pages;
    }
}
