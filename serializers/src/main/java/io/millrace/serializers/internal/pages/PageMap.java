package io.millrace.serializers.internal.pages;

import io.millrace.serializers.internal.encodings.RunMarks;
import io.millrace.serializers.internal.footer.ChunkInfo;
import io.millrace.serializers.internal.footer.PageIndex;
import io.millrace.serializers.internal.footer.PageLocations;
import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.serializers.internal.io.ReaderMemory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What is known of where one chunk's pages lie: its offset index, or else marks between the pages met so far. */
public final class PageMap {
    /** Pages that are smaller than this share of their chunk do not each get a mark. */
    private static final int MOST_MARKS = 4096;

    /** With its entry among the maps, and the chunk's description, which it keeps alive. */
    private static final int BYTES = 448;

    private static final int BYTES_PER_MARK = 48;

    /**
     * A place between two pages, from which reading can go on.
     *
     * @param position where the later page begins
     * @param rowsBegun the rows that begin before it
     * @param entriesLeft the entries that follow
     * @param betweenRows true if the later page is known to begin with a row
     */
    record Mark(long position, long rowsBegun, long entriesLeft, boolean betweenRows) {}

    final ChunkInfo chunk;
    final long rows;
    /** Whether the entries that the page headers claim were found to add up. */
    boolean totalChecked;
    /** Whether a scout has met a page of which only a part need be fetched. */
    boolean partialPages;

    private final List<Mark> marks = new ArrayList<>();
    private final PageMaps owner;
    private KeptPage keptData = KeptPage.NONE;
    private KeptPage keptDictionary = KeptPage.NONE;
    private boolean indexRead;
    private @Nullable PageLocations index;
    private long dictionaryPosition = -1;

    PageMap(ChunkInfo chunk, long rows, PageMaps owner) {
        this.owner = owner;
        this.chunk = chunk;
        this.rows = rows;
        marks.add(new Mark(chunk.start(), 0, chunk.entries(), false));
    }

    /** For another thread to add to. It has no kept pages. */
    public PageMap copy() {
        PageMap copy = new PageMap(chunk, rows, new PageMaps());
        copy.marks.clear();
        copy.marks.addAll(marks);
        copy.learnFacts(this);
        return copy;
    }

    /** Takes over what was added to a copy. */
    public void learnFrom(PageMap copy) {
        copy.marks.forEach(this::add);
        learnFacts(copy);
    }

    private void learnFacts(PageMap other) {
        totalChecked |= other.totalChecked;
        partialPages |= other.partialPages;
        dictionaryPosition = dictionaryPosition < 0 ? other.dictionaryPosition : dictionaryPosition;
        index = indexRead ? index : other.index;
        indexRead |= other.indexRead;
    }

    boolean hasUnreadIndex() {
        return !indexRead && chunk.offsetIndex() != null;
    }

    long heapBytes() {
        return BYTES
                + keptData.heapBytes()
                + keptDictionary.heapBytes()
                + (long) BYTES_PER_MARK * marks.size()
                + (index == null ? 0 : 16L * index.pages());
    }

    boolean canKeep(PageHeader dataPage) {
        return owner.hasRoom((long) dataPage.size + ReaderMemory.SLACK - keptData.bytes().length);
    }

    /** Keeps a copy of a page in place of the last of its kind, if there is room. */
    void keep(PageHeader header, byte[] page) {
        boolean isDictionary = header.type == PageHeader.DICTIONARY;
        int length = header.size + ReaderMemory.SLACK;
        if (owner.reserve((long) length - (isDictionary ? keptDictionary : keptData).bytes().length)) {
            KeptPage kept = new KeptPage(header.bodyStart, Arrays.copyOf(page, length), new RunMarks());
            keptDictionary = isDictionary ? kept : keptDictionary;
            keptData = isDictionary ? keptData : kept;
        }
    }

    void dropPages() {
        owner.reserve(-((long) keptData.bytes().length + keptDictionary.bytes().length));
        keptData = KeptPage.NONE;
        keptDictionary = KeptPage.NONE;
    }

    @Nullable
    KeptPage kept(PageHeader header) {
        KeptPage kept = header.type == PageHeader.DICTIONARY ? keptDictionary : keptData;
        return kept.position() == header.bodyStart ? kept : null;
    }

    /** Fetches the offset index, if there is one and this was not done before. */
    public void readIndex(InputFile file) {
        if (!indexRead) {
            index = PageIndex.locations(file, chunk, rows);
            indexRead = true;
        }
    }

    @Nullable
    PageLocations index() {
        return index;
    }

    /** Where the dictionary was met, or else where it belongs. */
    long dictionaryPosition() {
        return dictionaryPosition < 0 ? chunk.start() : dictionaryPosition;
    }

    void addDictionary(long position) {
        if (dictionaryPosition >= 0 && dictionaryPosition != position) {
            throw BadDataException.damaged("there is a second dictionary page");
        }
        dictionaryPosition = position;
    }

    void add(Mark mark) {
        int last = last(known -> known.position() <= mark.position());
        long distance = mark.position() - marks.get(last).position();
        if (distance == 0 && mark.betweenRows()) {
            marks.set(last, mark);
        } else if (last == marks.size() - 1 && distance > chunk.length() / MOST_MARKS) {
            marks.add(mark);
        }
    }

    @Nullable
    Mark at(long position) {
        Mark mark = marks.get(last(known -> known.position() <= position));
        return mark.position() == position ? mark : null;
    }

    /** The last mark before the beginning of a row. */
    Mark before(long row) {
        return marks.get(last(known -> known.rowsBegun() <= row));
    }

    /** The end of the page in which a row begins, or a position soon after it; 0 if that is not known. */
    long endOfPageWith(long row) {
        if (index != null) {
            return index.positions()[index.pageOf(row) + 1];
        }
        int next = last(known -> known.rowsBegun() <= row) + 1;
        return next < marks.size() ? marks.get(next).position() : 0;
    }

    /** The index of the last mark that passes a test, which those up to some mark do. The first is taken to pass. */
    private int last(Predicate<Mark> test) {
        int low = 0;
        for (int high = marks.size(); high - low > 1; ) {
            int middle = (low + high) >>> 1;
            if (test.test(marks.get(middle))) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
