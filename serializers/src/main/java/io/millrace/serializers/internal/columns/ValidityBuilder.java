package io.millrace.serializers.internal.columns;

import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.internal.layout.Bits;
import io.millrace.tensors.internal.layout.Bytes;
import org.jspecify.annotations.Nullable;

/** Collects a validity bitmap. Slots are valid unless marked, and until one is, nothing is allocated. */
final class ValidityBuilder {
    private final ReaderMemory memory;
    private byte[] bits = Bytes.EMPTY;
    /** The slots before this one have their bits written. */
    private int written;

    ValidityBuilder(ReaderMemory memory) {
        this.memory = memory;
    }

    /** Marks slots as null, and all since the last marked ones as valid. Returns the bitmap, to set some again. */
    byte[] markNull(int from, int count) {
        int needed = Bits.bytesFor(from + count);
        if (needed > bits.length) {
            bits = memory.grow(bits, Math.max(needed + 8L, 2L * bits.length));
        }
        Bits.setRange(bits, written, from - written);
        written = from + count;
        return bits;
    }

    /** Gives away the bitmap of the first slots, or null if all are valid, and keeps the rest. */
    byte @Nullable [] take(int count) {
        if (written == 0) {
            return null;
        }
        markNull(Math.max(written, count), 0);
        byte[] taken = Bits.count(bits, 0, count) == count ? null : Bits.slice(bits, 0, count);
        written -= count;
        bits = Bits.slice(bits, count, written);
        return taken;
    }
}
