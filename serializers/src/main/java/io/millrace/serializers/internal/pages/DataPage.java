package io.millrace.serializers.internal.pages;

import io.millrace.serializers.internal.encodings.HybridDecoder;
import io.millrace.serializers.internal.encodings.LegacyLevels;
import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ByteCursor;
import io.millrace.serializers.internal.schema.Node;
import org.apache.parquet.format.Encoding;

/** A decompressed page of either version, cut into its parts. Both kinds of levels are in the hybrid encoding. */
public record DataPage(
        int entries, Encoding encoding, ByteCursor repetition, ByteCursor definition, ByteCursor values) {
    static DataPage of(Node.Leaf leaf, PageHeader header, byte[] body, int length) {
        ByteCursor cursor = new ByteCursor(body, 0, length);
        ByteCursor repetition = repetition(leaf, header, cursor);
        ByteCursor definition = header.type == PageHeader.DATA_V2
                ? cursor.split(header.definitionBytes)
                : levels(cursor, leaf.definedAt(), header.definitionEncoding, header.entries);
        return new DataPage(header.entries, PageHeader.encoding(header.encoding), repetition, definition, cursor);
    }

    /** Cuts the repetition levels off the front of a page. */
    static ByteCursor repetition(Node.Leaf leaf, PageHeader header, ByteCursor page) {
        return header.type == PageHeader.DATA_V2
                ? page.split(header.repetitionBytes)
                : levels(page, leaf.maxRepetition(), header.repetitionEncoding, header.entries);
    }

    private static ByteCursor levels(ByteCursor page, int highest, int number, int entries) {
        if (highest == 0) {
            return page.split(0);
        }
        Encoding encoding = PageHeader.encoding(number);
        return switch (encoding) {
            case RLE -> page.split(page.readInt());
            case BIT_PACKED -> LegacyLevels.toHybrid(page, HybridDecoder.widthOf(highest), entries);
            default -> throw BadDataException.damaged("a page's levels claim the encoding " + encoding);
        };
    }
}
