package io.millrace.serializers.internal.pages;

import io.millrace.serializers.internal.schema.Node;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.Layouts;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * A large page at either end of a slice, of which only the levels and the wanted values are fetched. That needs plain
 * values of one width, little or no compression, and no checksum, which would cover only the whole.
 */
final class PartialPage {
    private static final int LEAST_BYTES = 32 << 10;

    private final PageHeader header;
    private final ChunkInput input;
    private final byte[] target;
    private final @Nullable SnappyPage snappy;

    /** Fetches the levels into a buffer of the page's size. */
    PartialPage(Node.Leaf leaf, CompressionCodec codec, PageHeader header, ChunkInput input, byte[] target) {
        this.header = header;
        this.input = input;
        this.target = target;
        snappy = codec == CompressionCodec.SNAPPY
                ? new SnappyPage(header, input, target, ChunkInput.HEADER_WINDOW, null)
                : null;
        if (header.type == PageHeader.DATA_V2) {
            fetch(0, (long) header.repetitionBytes + header.definitionBytes);
        } else {
            int definition = leaf.maxRepetition() > 0 ? fetchLevels(0) : 0;
            if (leaf.definedAt() > 0) {
                fetchLevels(definition);
            }
        }
    }

    static boolean suits(Node.Leaf leaf, CompressionCodec codec, PageHeader header) {
        return isDivisible(leaf, header)
                && leaf.storedWidth() != Layouts.VARIABLE
                && (codec == CompressionCodec.UNCOMPRESSED
                        ? header.storedSize == header.size && header.size >= LEAST_BYTES
                        : SnappyPage.isBarelyCompressed(codec, header));
    }

    /** Whether the levels and each value can be found and used without the rest. */
    static boolean isDivisible(Node.Leaf leaf, PageHeader header) {
        int runs = Encoding.RLE.getValue();
        boolean levelsHaveLengths = header.type == PageHeader.DATA_V2
                || ((leaf.maxRepetition() == 0 || header.repetitionEncoding == runs)
                        && (leaf.definedAt() == 0 || header.definitionEncoding == runs));
        return !header.hasChecksum
                && levelsHaveLengths
                && header.encoding == Encoding.PLAIN.getValue()
                && leaf.physical() != Type.BOOLEAN;
    }

    /** Fills a range of the buffer, as far as the page goes, and returns its end. Ranges must come in order. */
    int fetch(int from, long count) {
        int to = (int) Math.min(header.size, from + count);
        if (snappy != null) {
            snappy.unpack(from, to);
        } else {
            input.seek(header.bodyStart + from);
            input.read(target, from, to - from);
        }
        return to;
    }

    private int fetchLevels(int from) {
        return fetch(fetch(from, 4), Integer.toUnsignedLong(Bytes.getInt(target, from)));
    }
}
