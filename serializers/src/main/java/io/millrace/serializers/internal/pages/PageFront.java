package io.millrace.serializers.internal.pages;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.millrace.serializers.internal.encodings.HybridDecoder;
import io.millrace.serializers.internal.io.ByteCursor;
import io.millrace.serializers.internal.schema.Node;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.Layouts;
import java.io.IOException;
import java.io.InputStream;
import org.apache.parquet.format.CompressionCodec;

/** Decompresses the page in which a slice ends only as far as the slice's last value. */
final class PageFront {
    private static final int LEAST_BYTES = 128 << 10;

    /** How far decompression runs ahead of a walk through byte arrays, which then finds them in the cache. */
    private static final int STEP = 32 << 10;

    private interface Unpacker {
        /** Fills the target from one index to another. */
        void unpack(int from, int to) throws IOException;
    }

    private final Node.Leaf leaf;
    private final PageHeader header;
    private final byte[] target;
    private final Unpacker unpacker;
    private int filled;

    private PageFront(Node.Leaf leaf, PageHeader header, byte[] target, int filled, Unpacker unpacker) {
        this.leaf = leaf;
        this.header = header;
        this.target = target;
        this.filled = filled;
        this.unpacker = unpacker;
    }

    /** Gzip is left out, since its own checksum comes at the end. */
    static boolean suits(Node.Leaf leaf, CompressionCodec codec, PageHeader header) {
        return (codec == CompressionCodec.SNAPPY || codec == CompressionCodec.ZSTD)
                && header.size - header.repetitionBytes - header.definitionBytes >= LEAST_BYTES
                && PartialPage.isDivisible(leaf, header);
    }

    /**
     * Fills the target with the levels of the page at whose body the input stands, and with its values up to the end
     * of the first {@code rows} rows that begin in it.
     *
     * @return the bytes that those take; or -1 if zstd refuses, which decompressing the whole page will explain
     */
    static int read(
            Node.Leaf leaf, CompressionCodec codec, PageHeader header, ChunkInput input, byte[] target, int rows) {
        int levels = header.repetitionBytes + header.definitionBytes;
        try {
            if (codec == CompressionCodec.SNAPPY) {
                SnappyPage page = new SnappyPage(header, input, target, 2 * STEP, null);
                return new PageFront(leaf, header, target, levels, (from, to) -> page.unpackTo(to)).fillRows(rows);
            }
            input.read(target, 0, levels);
            try (InputStream stream = new ZstdInputStreamNoFinalizer(input.stream(header.storedSize - levels))) {
                Unpacker zstd = (from, to) -> {
                    if (stream.readNBytes(target, from, to - from) < to - from) {
                        throw new IOException("The page is shorter than its header claims.");
                    }
                };
                return new PageFront(leaf, header, target, levels, zstd).fillRows(rows);
            }
        } catch (IOException e) {
            return -1;
        }
    }

    private int fillRows(int rows) throws IOException {
        int at = filled;
        if (header.type != PageHeader.DATA_V2) {
            at = leaf.maxRepetition() > 0 ? passItem(at) : at;
            at = leaf.definedAt() > 0 ? passItem(at) : at;
            fill(at);
        }
        // Some of these entries may be nulls, which only makes it go a little further than it must.
        int entries = entriesOf(rows, at);
        if (leaf.storedWidth() == Layouts.VARIABLE) {
            for (int i = 0; i < entries && at < header.size; i++) {
                at = passItem(at);
            }
        } else {
            at = (int) Math.min(header.size, at + (long) entries * leaf.storedWidth());
        }
        fill(at);
        return at;
    }

    private int entriesOf(int rows, int levelsEnd) {
        if (leaf.maxRepetition() == 0) {
            return rows;
        }
        ByteCursor levels = DataPage.repetition(leaf, header, new ByteCursor(target, 0, levelsEnd));
        return new HybridDecoder(levels, HybridDecoder.widthOf(leaf.maxRepetition()))
                .skipCounting(header.entries, 0, rows);
    }

    /** The end of something that begins with its length in four bytes. One that overruns is refused when it is decoded. */
    private int passItem(int at) throws IOException {
        if (at > filled - 4) {
            fill((int) Math.min(header.size, (long) at + STEP));
        }
        return (int) Math.min(header.size, at + 4L + Integer.toUnsignedLong(Bytes.getInt(target, at)));
    }

    private void fill(int to) throws IOException {
        if (to > filled) {
            unpacker.unpack(filled, to);
            filled = to;
        }
    }
}
