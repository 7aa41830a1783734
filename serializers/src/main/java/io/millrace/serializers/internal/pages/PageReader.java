package io.millrace.serializers.internal.pages;

import static java.util.Objects.requireNonNull;

import io.millrace.serializers.internal.compression.Decompressor;
import io.millrace.serializers.internal.encodings.HybridDecoder;
import io.millrace.serializers.internal.encodings.LegacyLevels;
import io.millrace.serializers.internal.encodings.ValueDictionary;
import io.millrace.serializers.internal.footer.ChunkInfo;
import io.millrace.serializers.internal.footer.PageLocations;
import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ByteCursor;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.serializers.internal.schema.Node;
import io.millrace.tensors.internal.layout.Bytes;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** Walks the pages of one column chunk. It holds the present page and the dictionary, and nothing more. */
public final class PageReader {
    /** Statistics make a header long, but not this long. */
    private static final int LONGEST_HEADER = 16 << 20;

    private final Node.Leaf leaf;
    private final CompressionCodec codec;
    private final ChunkInput input;
    private final ReaderMemory memory;
    private final Decompressor decompressor;
    private final long chunkStart;
    /** After a jump, no more than a bound. */
    private long entriesLeft;

    private @Nullable PageLocations locations;
    private boolean jumped;
    /** What the index says of the page that was jumped to, until that is read; otherwise 0. */
    private long promisedRows;

    private @Nullable PageHeader upcoming;
    private byte[] page = Bytes.EMPTY;

    private @Nullable ValueDictionary dictionary;

    public PageReader(
            Node.Leaf leaf, ChunkInfo chunk, ChunkInput input, ReaderMemory memory, Decompressor decompressor) {
        this.leaf = leaf;
        this.input = input;
        this.memory = memory;
        this.decompressor = decompressor;
        codec = chunk.codec();
        chunkStart = chunk.start();
        entriesLeft = chunk.entries();
    }

    public boolean hasNext() {
        if (jumped && upcoming == null) {
            PageLocations known = requireNonNull(locations);
            return input.filePosition() < known.positions()[known.pages()];
        }
        return entriesLeft > 0;
    }

    public void locate(@Nullable PageLocations known) {
        locations = known;
    }

    /** Where the pages lie, if that is known. Each then begins with a new row. */
    public @Nullable PageLocations locations() {
        return locations;
    }

    /** Reads nothing ahead of the page that holds the row before this one. */
    public void readAheadUpTo(long row) {
        if (locations != null) {
            input.readAheadUpTo(locations.positions()[locations.pageOf(row - 1) + 1]);
        }
    }

    /** Makes a later page the next, and reads nothing of those between. */
    public void jumpTo(int target) {
        PageLocations known = requireNonNull(locations);
        jumped = true;
        upcoming = null;
        input.seek(known.positions()[target]);
        promisedRows = known.rowsOf(target);
    }

    /** No checksum covers the index, and a wrong first row would pair one row's values with another's. */
    private void checkPromise(int entries, ByteCursor repetition) {
        long rows = leaf.maxRepetition() == 0 ? entries : 0;
        HybridDecoder levels = new HybridDecoder(repetition.duplicate(), HybridDecoder.widthOf(leaf.maxRepetition()));
        for (int left = leaf.maxRepetition() == 0 ? 0 : entries; left > 0; ) {
            int run = Math.min(left, levels.peekEqual());
            rows += levels.value() == 0 ? run : 0;
            levels.advance(run);
            left -= run;
        }
        if (rows != promisedRows) {
            throw BadDataException.damaged("its page index disagrees with its pages");
        }
        promisedRows = 0;
    }

    /** A chunk that outgrew its dictionary goes on in plain pages, so after a jump it is read only once it is needed. */
    private void fetchDictionary() {
        long back = input.filePosition();
        long horizon = input.readAheadUpTo(requireNonNull(locations).positions()[0]);
        input.seek(chunkStart);
        PageHeader header = readHeader();
        if (header.type == PageHeader.DICTIONARY) {
            readDictionary(header);
        }
        input.seek(back);
        input.readAheadUpTo(horizon);
    }

    public @Nullable ValueDictionary dictionary() {
        return dictionary;
    }

    /** The entries of the next data page, which is not read yet. */
    public int peekEntries() {
        return dataHeader().entries;
    }

    /** Passes over the next data page without reading its body. */
    public void skip() {
        input.skip(takeDataHeader().storedSize);
    }

    /** The next data page. It is valid until the next call. */
    public DataPage next() {
        PageHeader header = takeDataHeader();
        memory.giveBack(page);
        page = Bytes.EMPTY;
        page = body(header);
        Encoding values = encoding(header.encoding);
        if (jumped
                && dictionary == null
                && (values == Encoding.RLE_DICTIONARY || values == Encoding.PLAIN_DICTIONARY)) {
            fetchDictionary();
        }
        ByteCursor cursor = new ByteCursor(page, 0, header.size);
        boolean v2 = header.type == PageHeader.DATA_V2;
        ByteCursor repetition = v2
                ? cursor.split(header.repetitionBytes)
                : levels(cursor, leaf.maxRepetition(), header.repetitionEncoding, header.entries);
        ByteCursor definition = v2
                ? cursor.split(header.definitionBytes)
                : levels(cursor, leaf.definedAt(), header.definitionEncoding, header.entries);
        if (promisedRows > 0) {
            checkPromise(header.entries, repetition);
        }
        return new DataPage(header.entries, values, repetition, definition, cursor);
    }

    public void release() {
        memory.giveBack(page);
        page = Bytes.EMPTY;
        if (dictionary != null) {
            dictionary.release(memory);
            dictionary = null;
        }
    }

    private static ByteCursor levels(ByteCursor page, int highest, int encoding, int entries) {
        if (highest == 0) {
            return page.split(0);
        }
        return switch (encoding(encoding)) {
            case RLE -> page.split(page.readInt());
            case BIT_PACKED -> LegacyLevels.toHybrid(page, HybridDecoder.widthOf(highest), entries);
            default -> throw BadDataException.damaged("a page's levels claim the encoding " + encoding(encoding));
        };
    }

    private static Encoding encoding(int number) {
        Encoding encoding = Encoding.findByValue(number);
        if (encoding == null) {
            throw new BadDataException(
                    "a page has the unknown encoding " + number + ". The file is damaged, or newer than this reader.",
                    BadDataException.Kind.DAMAGED);
        }
        return encoding;
    }

    private PageHeader takeDataHeader() {
        PageHeader header = dataHeader();
        upcoming = null;
        entriesLeft -= header.entries;
        return header;
    }

    private PageHeader dataHeader() {
        while (upcoming == null) {
            PageHeader header = readHeader();
            if (header.type == PageHeader.DICTIONARY) {
                readDictionary(header);
            } else if (header.entries <= 0) {
                input.skip(header.storedSize);
            } else if (header.entries > entriesLeft) {
                throw BadDataException.damaged(
                        "a page claims " + header.entries + " values where the footer leaves " + entriesLeft);
            } else {
                upcoming = header;
            }
        }
        return upcoming;
    }

    /** A header's length is known only once it is parsed, so this tries again with more bytes while there are any. */
    private PageHeader readHeader() {
        input.require((int) Math.min(1, input.remaining()));
        while (true) {
            ByteCursor cursor = input.peek();
            int atHand = cursor.remaining();
            PageHeader header;
            try {
                header = PageHeader.parse(cursor);
            } catch (BadDataException e) {
                long most = Math.min(input.remaining(), LONGEST_HEADER);
                if (atHand >= most) {
                    throw BadDataException.damaged(
                            "no page header can be parsed where " + entriesLeft + " more values should follow");
                }
                input.require((int) Math.min(most, 4L * atHand + 64));
                continue;
            }
            input.skip(atHand - cursor.remaining());
            header.check(input.remaining());
            return header;
        }
    }

    private void readDictionary(PageHeader header) {
        Encoding encoding = encoding(header.encoding);
        if (dictionary != null || (encoding != Encoding.PLAIN && encoding != Encoding.PLAIN_DICTIONARY)) {
            throw BadDataException.damaged("there is a second dictionary page, or one that is not plain");
        }
        dictionary = ValueDictionary.of(leaf, body(header), header.size, header.entries, memory);
    }

    /** Reads, checks and decompresses a page into a borrowed buffer. */
    private byte[] body(PageHeader header) {
        int stored = header.storedSize;
        CompressionCodec used = header.compressed ? codec : CompressionCodec.UNCOMPRESSED;
        Decompressor.checkClaim(used, stored, header.size);
        byte[] target = memory.borrow(header.size, "a page");
        if (used == CompressionCodec.UNCOMPRESSED && stored == header.size) {
            if (input.suitsWindow(stored)) {
                input.require(stored);
            }
            input.read(target, 0, stored);
            verify(header, target, 0);
        } else if (BarelyCompressedPage.suits(used, header)) {
            BarelyCompressedPage.read(header, input, target);
        } else if (input.suitsWindow(stored)) {
            input.require(stored);
            ByteCursor source = input.peek();
            unpack(header, used, source.bytes(), source.position(), target);
            input.skip(stored);
        } else {
            byte[] source = memory.borrow(stored, "a compressed page");
            input.read(source, 0, stored);
            unpack(header, used, source, 0, target);
            memory.giveBack(source);
        }
        input.readAhead();
        return target;
    }

    private void unpack(PageHeader header, CompressionCodec used, byte[] source, int from, byte[] target) {
        verify(header, source, from);
        // A v2 page keeps its levels outside the compressed part, and may have no such part at all.
        int levels = header.repetitionBytes + header.definitionBytes;
        System.arraycopy(source, from, target, 0, levels);
        if (header.size > levels) {
            decompressor.decompress(
                    used, source, from + levels, header.storedSize - levels, target, levels, header.size - levels);
        }
    }

    private static void verify(PageHeader header, byte[] stored, int from) {
        if (header.hasChecksum) {
            CRC32 checksum = new CRC32();
            checksum.update(stored, from, header.storedSize);
            header.verify(checksum);
        }
    }
}
