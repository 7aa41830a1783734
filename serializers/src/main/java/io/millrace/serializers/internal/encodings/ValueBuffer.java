package io.millrace.serializers.internal.encodings;

import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.Layouts;
import java.util.Arrays;

/** The decoded values of one leaf, without gaps for nulls, in the arrays that the batch will own. */
public final class ValueBuffer {
    private static final int[] NO_OFFSETS = {0};

    private final int width;
    private final boolean lends;
    private final ReaderMemory memory;
    private double growth = 1;
    private long ceiling;

    /** The bytes at the front that are lent, and that the rest must replace before more are added. */
    private int lentBytes;

    byte[] bytes = Bytes.EMPTY;
    /** For byte arrays, where each begins, and where the last ends. */
    int[] offsets = NO_OFFSETS;

    int count;
    /** For decoders, to unpack into. It is small enough to stay in the first-level cache. */
    final int[] scratch;

    /**
     * Makes an empty buffer.
     *
     * @param lends whether byte arrays are only lent, until more are decoded. That suits cells which are decoded at once
     *     into something else, since one buffer then stays in cache and nothing is left for the collector
     */
    public ValueBuffer(int width, boolean lends, ReaderMemory memory, int[] scratch) {
        this.width = width;
        this.lends = lends && width == Layouts.VARIABLE;
        this.memory = memory;
        this.scratch = scratch;
    }

    public int count() {
        return count;
    }

    int width() {
        return width;
    }

    /** Whether the values will be gone soon, so that room to spare does no harm. */
    boolean isShortLived() {
        return memory.lendsValues();
    }

    /** An empty buffer for what is left of byte arrays without their header. */
    public ValueBuffer stripped(int valueWidth) {
        return new ValueBuffer(valueWidth, false, memory, scratch);
    }

    /** Appends the values of such a buffer, each behind the header again. */
    public void addUnstripped(byte[] header, ValueBuffer values) {
        int first = addVariable(values.count);
        int length = header.length + values.width;
        reserveBytes(offsets[first] + (long) values.count * length);
        for (int i = 0; i < values.count; i++) {
            int at = offsets[first + i];
            System.arraycopy(header, 0, bytes, at, header.length);
            System.arraycopy(values.bytes, i * values.width, bytes, at + header.length, values.width);
            offsets[first + i + 1] = at + length;
        }
    }

    public long sizeInBytes() {
        return width == Layouts.VARIABLE ? 4L * count + offsets[count] : (long) count * width;
    }

    /**
     * Says how many times the values of the next read, with those before, the batch is likely to have in the end, and
     * up to how many bytes an array may be allocated on that guess.
     */
    public void expect(double factor, long mostBytes) {
        growth = factor;
        ceiling = mostBytes;
    }

    /** Adds room for values of a fixed width, and returns where they go in {@link #bytes}. */
    int addFixed(int values) {
        reserveBytes(((long) count + values) * width);
        count += values;
        return (count - values) * width;
    }

    /** Appends values of a fixed width that are stored as they will be held. */
    void copyFixed(byte[] source, int from, int values) {
        if (count == 0) {
            bytes = memory.copy(source, from, values * width, capacity((long) values * width, ceiling));
            count = values;
        } else {
            int at = addFixed(values);
            System.arraycopy(source, from, bytes, at, values * width);
        }
    }

    /** Adds byte arrays, and returns the index of the first. The caller sets their ends, then reserves their bytes. */
    int addVariable(int values) {
        reclaim();
        long needed = count + 1L + values;
        if (needed > offsets.length) {
            offsets = memory.grow(offsets, capacity(needed, ceiling / 4));
        }
        count += values;
        return count - values;
    }

    void reserveBytes(long total) {
        if (total <= bytes.length) {
            return;
        } else if (!lends) {
            long length = capacity(total, ceiling);
            bytes = memory.lendsValues() ? memory.copy(bytes, 0, bytes.length, length) : memory.grow(bytes, length);
            return;
        }
        byte[] larger = memory.borrow(capacity(total, ceiling), "a row");
        System.arraycopy(bytes, 0, larger, 0, bytes.length);
        release();
        bytes = larger;
    }

    private void reclaim() {
        if (lentBytes > 0) {
            System.arraycopy(bytes, lentBytes, bytes, 0, offsets[count]);
            lentBytes = 0;
        }
    }

    public void release() {
        if (lends) {
            memory.giveBack(bytes);
            bytes = Bytes.EMPTY;
        }
    }

    private long capacity(long needed, long most) {
        return Math.max(needed, Math.min((long) (needed * growth), most));
    }

    /** Gives away the first values, and keeps the rest. */
    public ColumnData take(int values) {
        reclaim();
        boolean variable = width == Layouts.VARIABLE;
        int cut = variable ? offsets[values] : values * width;
        int end = variable ? offsets[count] : count * width;
        // Whoever holds the batch counts its values, so it should not carry much unused room.
        byte[] taken = !lends && !memory.lendsValues() && bytes.length - cut > cut / 8 + 64
                ? Arrays.copyOf(bytes, cut)
                : bytes;
        ColumnData result = variable
                ? new BytesData(
                        offsets.length > 2L * values + 2 ? Arrays.copyOf(offsets, values + 1) : offsets,
                        taken,
                        null,
                        0,
                        values)
                : new FixedData(width, taken, null, 0, values);
        if (lends) {
            lentBytes = cut;
        } else {
            bytes = cut == end ? Bytes.EMPTY : Arrays.copyOfRange(bytes, cut, end);
        }
        if (variable) {
            int[] old = offsets;
            offsets = new int[count - values + 1];
            Arrays.setAll(offsets, i -> old[values + i] - cut);
        }
        count -= values;
        return result;
    }
}
