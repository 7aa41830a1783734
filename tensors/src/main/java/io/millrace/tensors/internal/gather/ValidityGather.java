package io.millrace.tensors.internal.gather;

import io.millrace.tensors.internal.layout.Bits;
import io.millrace.tensors.internal.layout.ColumnData;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reorders the validity of one column. */
final class ValidityGather {
    private final int[] order;
    private final byte @Nullable [] joined;

    ValidityGather(ColumnData[] sources, int[] order) {
        this.order = order;
        joined = Arrays.stream(sources).allMatch(source -> source.validity() == null)
                ? null
                : Bits.joinValidity(Arrays.asList(sources), order.length);
    }

    /** That of some rows of the new order; null if none of them is null. */
    byte @Nullable [] of(int from, int count) {
        byte[] source = joined;
        if (source == null) {
            return null;
        }
        byte[] target = new byte[Bits.bytesFor(count)];
        for (int index = 0; index < target.length; index++) {
            int bits = 0;
            for (int i = Math.min(count, 8 * index + 8) - 1; i >= 8 * index; i--) {
                int row = order[from + i];
                bits = bits << 1 | ((source[row >>> 3] >>> (row & 7)) & 1);
            }
            target[index] = (byte) bits;
        }
        return Bits.count(target, 0, count) == count ? null : target;
    }
}
