package io.millrace.serializers.internal.io;

import java.util.List;
import java.util.function.Function;

/**
 * Ranges of a file that will be read side by side, each from front to back.
 *
 * @param ranges those that are known
 * @param scouts each finds more of them, on another thread and by small reads of a source that is its own
 * @param proof which bytes must be proven to be of the version that was opened
 */
public record Wanted(List<ByteRange> ranges, List<Function<ByteSource, List<ByteRange>>> scouts, Proof proof) {
    /** A proof is a status call that begins after the bytes have come. */
    public enum Proof {
        /** The reader has checksums of them. */
        NONE,
        /** What scouts read only leads to the ranges, whose proof comes later and so covers it. */
        RANGES,
        /** What scouts read is kept, too. */
        ALL
    }
}
