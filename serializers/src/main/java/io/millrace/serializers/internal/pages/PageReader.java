package io.millrace.serializers.internal.pages;

import static java.util.Objects.requireNonNull;

import io.millrace.serializers.internal.compression.Decompressor;
import io.millrace.serializers.internal.encodings.RunMarks;
import io.millrace.serializers.internal.encodings.ValueDictionary;
import io.millrace.serializers.internal.footer.PageLocations;
import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ByteCursor;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.serializers.internal.schema.Node;
import io.millrace.tensors.internal.layout.Bytes;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * Walks the pages of one column chunk. It holds the present page and the dictionary, and nothing more.
 *
 * <p>It finds a row's page by the offset index, or else by scouting from the nearest mark of its {@link PageMap}. Where
 * a method takes {@code begun}, that is how many rows begin in the pages before the next.
 */
public final class PageReader {
    /** If a larger share of a page is wanted, the codec's own way through the whole is as fast. */
    private static final double MOST_FRONT = 0.8;

    private final Node.Leaf leaf;
    private final PageMap map;
    private final ChunkInput input;
    private final ReaderMemory memory;
    private final PageHeaders headers;
    private final PageBodies bodies;

    /** Where the last data page ended. */
    private long position;
    /** After a jump by the index, no more than a bound. */
    private long entriesLeft;

    private long horizon;
    private boolean endsAtHorizon;
    private long firstWanted;
    private boolean jumped;
    /** What the index says of the page that was jumped to, until that is read; otherwise 0. */
    private long promisedRows;

    private @Nullable PageHeader upcoming;
    private byte[] page = Bytes.EMPTY;
    private @Nullable PartialPage partial;
    private @Nullable RunMarks marks;
    /** Whether the next page is one that was moved to. */
    private boolean moved;

    private @Nullable ValueDictionary dictionary;

    public PageReader(Node.Leaf leaf, PageMap map, ChunkInput input, ReaderMemory memory, Decompressor decompressor) {
        this.leaf = leaf;
        this.map = map;
        this.input = input;
        this.memory = memory;
        headers = new PageHeaders(input, map.chunk.start() + map.chunk.length(), map.chunk.statistics());
        bodies = new PageBodies(map.chunk.codec(), input, memory, decompressor);
        position = map.chunk.start();
        entriesLeft = map.chunk.entries();
        horizon = map.rows;
    }

    public boolean hasNext() {
        if (jumped) {
            PageLocations index = requireNonNull(map.index());
            return position < index.positions()[index.pages()];
        }
        return entriesLeft > 0;
    }

    /** Whether an offset index is in use. Each page then begins with a new row. */
    public boolean isIndexed() {
        return map.index() != null;
    }

    /** Reads nothing ahead of the page that holds the row before this one. */
    public void readAheadUpTo(long row) {
        horizon = row;
    }

    /** Promises that no row from the horizon on will ever be read, so that their values need not be decompressed. */
    public void endAtHorizon() {
        endsAtHorizon = true;
    }

    /** Makes the page in which a row begins the next, and returns the rows that begin before that page. */
    public long moveTo(long row, long begun) {
        moved = true;
        firstWanted = row;
        PageLocations index = map.index();
        if (index == null) {
            return scoutTo(row, begun);
        }
        int target = index.pageOf(row);
        if (index.firstRows()[target] <= begun) {
            return begun;
        }
        jumped = true;
        upcoming = null;
        position = index.positions()[target];
        promisedRows = index.rowsOf(target);
        return index.firstRows()[target];
    }

    /** Finds a row's page only to leave marks in the map. */
    void scoutFor(long row) {
        long begun = scoutTo(row, 0);
        if (upcoming != null) {
            map.add(new PageMap.Mark(position, begun, entriesLeft, false));
            map.partialPages = PartialPage.suits(leaf, bodies.codecOf(upcoming), upcoming);
        }
    }

    private long scoutTo(long row, long begun) {
        long from = position;
        long rows = begun;
        PageMap.Mark mark = map.before(row);
        if (mark.position() > position) {
            upcoming = null;
            position = mark.position();
            entriesLeft = mark.entriesLeft();
            rows = mark.rowsBegun();
        }
        while (hasNext()) {
            PageHeader header = dataHeader(false);
            // No checksum covers a header, and a wrong count in one that was passed over would shift the rows.
            if (header.hasChecksum && position > from && !map.totalChecked) {
                headers.checkTotal(header.bodyEnd(), entriesLeft - header.entries);
                map.totalChecked = true;
            }
            if (header.entries == entriesLeft) {
                // The last page has all the rows that are left.
                break;
            }
            PageMap.Mark end = map.at(header.bodyEnd());
            long after =
                    end != null ? end.rowsBegun() : rows + scout(header, rows).begun();
            if (after > row) {
                break;
            }
            pass(header);
            rows = after;
        }
        return rows;
    }

    /**
     * Counts the rows of the next page from as little of it as possible. A v2 header has that count, but Arrow's writer
     * put the number of values there until 2023, so only the levels are believed.
     */
    private PageRows scout(PageHeader header, long begun) {
        PageRows rows = new PageRows(header.entries, false);
        if (leaf.maxRepetition() > 0) {
            input.readAheadUpTo(header.bodyEnd());
            byte[] front = bodies.readRepetition(header);
            ByteCursor levels = DataPage.repetition(leaf, header, new ByteCursor(front, 0, header.size));
            rows = PageRows.of(leaf, header.entries, levels);
            memory.giveBack(front);
        }
        map.add(new PageMap.Mark(position, begun, entriesLeft, !rows.continues()));
        map.add(new PageMap.Mark(header.bodyEnd(), begun + rows.begun(), entriesLeft - header.entries, false));
        return rows;
    }

    /** Whether the last row is known to have ended with its page. The next page is scouted only if it is not wanted. */
    public boolean endsWithRow(long begun) {
        if (isIndexed() || !hasNext()) {
            return true;
        } else if (begun < horizon) {
            return false;
        }
        PageMap.Mark mark = map.at(position);
        return (mark != null && mark.betweenRows())
                || !scout(dataHeader(false), begun).continues();
    }

    public @Nullable ValueDictionary dictionary() {
        return dictionary;
    }

    /** Those of the present page, if it is kept from an earlier slice. */
    public @Nullable RunMarks marks() {
        return marks;
    }

    /** The next data page. It is valid until the next call, and its values only after {@link #fetchValues}. */
    public DataPage next(long begun) {
        if (!isIndexed()) {
            map.add(new PageMap.Mark(position, begun, entriesLeft, false));
        }
        PageHeader header = dataHeader(true);
        pass(header);
        memory.giveBack(page);
        page = Bytes.EMPTY;
        Encoding values = PageHeader.encoding(header.encoding);
        if (dictionary == null && (values == Encoding.RLE_DICTIONARY || values == Encoding.PLAIN_DICTIONARY)) {
            fetchDictionary();
        }
        // A page has no more rows than entries, so this one is sure to fall short of the horizon.
        limitReadAhead(header, begun + header.entries < horizon);
        partial = null;
        KeptPage kept = map.kept(header);
        marks = kept == null ? null : kept.marks();
        int length = header.size;
        if (kept != null) {
            input.seek(header.bodyEnd());
        } else if ((moved || mayHoldHorizon(header, begun))
                && PartialPage.suits(leaf, bodies.codecOf(header), header)) {
            page = bodies.begin(header);
            partial = new PartialPage(leaf, bodies.codecOf(header), header, input, page);
            map.partialPages = true;
        } else {
            length = decompress(header, horizon - begun);
        }
        moved = false;
        DataPage parts = DataPage.of(leaf, header, kept == null ? page : kept.bytes(), length);
        // No checksum covers the index, and a wrong first row would pair one row's values with another's.
        if (promisedRows > 0
                && PageRows.of(leaf, header.entries, parts.repetition()).begun() != promisedRows) {
            throw BadDataException.damaged("its page index disagrees with its pages");
        }
        promisedRows = 0;
        return parts;
    }

    /** Makes a page the present one, and returns how much of it is filled. */
    private int decompress(PageHeader header, long rowsWanted) {
        double share = (double) header.entries / map.chunk.entries();
        boolean keeps = servesManySlices(share) && map.canKeep(header);
        if (endsAtHorizon
                && !keeps
                && rowsWanted < MOST_FRONT * share * map.rows
                && PageFront.suits(leaf, bodies.codecOf(header), header)) {
            page = bodies.begin(header);
            int length = PageFront.read(leaf, bodies.codecOf(header), header, input, page, (int) rowsWanted);
            if (length >= 0) {
                return length;
            }
            memory.giveBack(page);
            page = Bytes.EMPTY;
        }
        page = bodies.read(header);
        if (keeps) {
            map.keep(header, page);
        }
        return header.size;
    }

    /** Makes sure of the next values of the present page, which begin at the cursor. */
    public void fetchValues(ByteCursor values, int count) {
        if (partial != null) {
            partial.fetch(values.position(), (long) count * leaf.storedWidth());
        }
    }

    /** Whether a share of the chunk holds several times the rows that are being read. */
    private boolean servesManySlices(double share) {
        return share * map.rows >= 4.0 * (horizon - firstWanted);
    }

    private boolean mayHoldHorizon(PageHeader header, long begun) {
        return begun + header.entries > horizon && endOfHorizonsPage() <= header.bodyEnd();
    }

    private long endOfHorizonsPage() {
        return horizon >= map.rows ? Long.MAX_VALUE : map.endOfPageWith(Math.max(0, horizon - 1));
    }

    private void limitReadAhead(PageHeader header, boolean nextIsWanted) {
        input.readAheadUpTo(
                Math.max(endOfHorizonsPage(), header.bodyEnd() + (nextIsWanted ? headers.likelyLength() : 0)));
    }

    public void release() {
        memory.giveBack(page);
        page = Bytes.EMPTY;
        if (dictionary != null) {
            dictionary.release(memory);
            dictionary = null;
        }
    }

    private void pass(PageHeader header) {
        upcoming = null;
        position = header.bodyEnd();
        entriesLeft -= header.entries;
    }

    /** The header of the next data page. A dictionary on the way is read if that page is about to be. */
    private PageHeader dataHeader(boolean reading) {
        long at = position;
        while (upcoming == null) {
            PageHeader header = headers.read(at, entriesLeft);
            if (header.type == PageHeader.DICTIONARY) {
                map.addDictionary(at);
                if (reading) {
                    limitReadAhead(header, true);
                    readDictionary(header);
                }
            } else if (header.entries > entriesLeft) {
                throw BadDataException.damaged(
                        "a page claims " + header.entries + " values where the footer leaves " + entriesLeft);
            } else if (header.holdsData()) {
                upcoming = header;
            }
            at = header.bodyEnd();
        }
        return upcoming;
    }

    /** A chunk that outgrew its dictionary goes on in plain pages, so one that was passed is read only once needed. */
    private void fetchDictionary() {
        PageHeader header = headers.read(map.dictionaryPosition(), entriesLeft);
        if (header.type == PageHeader.DICTIONARY) {
            input.readAheadUpTo(header.bodyEnd());
            readDictionary(header);
        }
    }

    private void readDictionary(PageHeader header) {
        Encoding encoding = PageHeader.encoding(header.encoding);
        if (dictionary != null || (encoding != Encoding.PLAIN && encoding != Encoding.PLAIN_DICTIONARY)) {
            throw BadDataException.damaged("there is a second dictionary page, or one that is not plain");
        }
        KeptPage kept = map.kept(header);
        byte[] body;
        if (kept != null) {
            body = memory.borrow(header.size, "a page");
            System.arraycopy(kept.bytes(), 0, body, 0, header.size);
        } else {
            body = bodies.read(header);
            if (servesManySlices((double) map.chunk.figures().codedPages()
                    / map.chunk.figures().pages())) {
                map.keep(header, body);
            }
        }
        dictionary = ValueDictionary.of(leaf, body, header.size, header.entries, memory);
    }
}
