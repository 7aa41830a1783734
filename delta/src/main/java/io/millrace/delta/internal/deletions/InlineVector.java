package io.millrace.delta.internal.deletions;

import io.delta.kernel.internal.deletionvectors.Base85Codec;
import io.millrace.serializers.DatasetException;
import java.nio.ByteBuffer;
import java.util.function.LongPredicate;

/** A deletion vector that stands in the log itself, as Z85 text: five characters for four bytes. */
record InlineVector(int size, String text) implements DeletionVector {
    private static final String NAME = "a deletion vector in its log";

    @Override
    public String descriptor() {
        return VERSION + " inline " + size + " " + text;
    }

    @Override
    public LongPredicate load(long count) {
        if (size < 0 || (size + 3L) / 4 * 5 != text.length()) {
            throw new DatasetException(NAME + " claims " + size + " bytes in " + text.length() + " characters.");
        }
        return RowBitmap.read(ByteBuffer.wrap(Base85Codec.decodeBytes(text, size)), count, NAME);
    }
}
