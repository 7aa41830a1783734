package io.millrace.serializers.internal.encodings;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.serializers.internal.schema.Node;
import io.millrace.tensors.internal.layout.Bits;
import io.millrace.tensors.internal.layout.Layouts;
import org.apache.parquet.format.Type;

/** A column chunk's dictionary. */
public sealed interface ValueDictionary permits IntDictionary, PageDictionary {
    /** Takes over a borrowed buffer whose first {@code length} bytes are a page of {@code size} plain values. */
    static ValueDictionary of(Node.Leaf leaf, byte[] page, int length, int size, ReaderMemory memory) {
        int width = leaf.storedWidth();
        long leastBits = leaf.physical() == Type.BOOLEAN ? 1 : 8L * (width == Layouts.VARIABLE ? 4 : width);
        if ((double) size * (double) leastBits > 8.0 * length) {
            throw BadDataException.damaged("a dictionary of " + length + " bytes claims " + size + " values");
        } else if (leaf.physical() == Type.BOOLEAN) {
            byte[] bytes = memory.borrow(size, "a dictionary");
            for (int i = 0; i < size; i++) {
                bytes[i] = (byte) (Bits.get(page, i) ? 1 : 0);
            }
            memory.giveBack(page);
            return new PageDictionary(bytes, size, size, width, memory);
        } else if (width == 4) {
            ValueDictionary copy = IntDictionary.copyOf(page, size, memory);
            memory.giveBack(page);
            return copy;
        }
        return new PageDictionary(page, length, size, width, memory);
    }

    int longestValue();

    /** Appends the values for the next {@code count} ids. */
    void gather(HybridDecoder ids, int count, ValueBuffer target);

    void release(ReaderMemory memory);
}
