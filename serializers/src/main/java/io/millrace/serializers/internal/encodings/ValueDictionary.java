package io.millrace.serializers.internal.encodings;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ByteCursor;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.serializers.internal.schema.Node;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.Layouts;
import org.apache.parquet.format.Type;

/** A chunk's dictionary, read in place from its page. */
public final class ValueDictionary {
    private final byte[] page;
    private final int size;
    private final int width;
    /** For byte arrays: where each one's length is stored, and one more entry for the end. */
    private final int[] positions;

    private final int longest;

    private ValueDictionary(byte[] page, int size, int width, int[] positions, int longest) {
        this.page = page;
        this.size = size;
        this.width = width;
        this.positions = positions;
        this.longest = longest;
    }

    /** Wraps a page that starts at index 0 of its array. */
    public static ValueDictionary of(Node.Leaf leaf, ByteCursor page, int size, ReaderMemory memory) {
        int width = leaf.storedWidth();
        if (leaf.physical() == Type.BOOLEAN) {
            ValueBuffer values = new ValueBuffer(width, memory, new int[8]);
            new BooleanDecoder(page, false).read(size, values);
            return new ValueDictionary(values.bytes, size, width, new int[0], width);
        } else if ((long) size * (width == Layouts.VARIABLE ? 4 : width) > page.remaining()) {
            throw BadDataException.damaged("a dictionary of " + page.remaining() + " bytes claims " + size + " values");
        } else if (width != Layouts.VARIABLE) {
            return new ValueDictionary(page.bytes(), size, width, new int[0], width);
        }
        memory.check(4L * size, "a dictionary");
        int[] positions = new int[size + 1];
        int longest = 0;
        for (int i = 0; i < size; i++) {
            page.take(page.readInt());
            positions[i + 1] = page.position();
            longest = Math.max(longest, positions[i + 1] - positions[i]);
        }
        return new ValueDictionary(page.bytes(), size, width, positions, longest);
    }

    int longestValue() {
        return longest;
    }

    /** Appends the values for the next {@code count} ids. */
    void gather(HybridDecoder source, int count, ValueBuffer target) {
        if (width == Layouts.VARIABLE) {
            gatherBytes(source, count, target);
            return;
        }
        int[] ids = target.scratch;
        int at = target.addFixed(count);
        for (int left = count; left > 0; ) {
            int step = Math.min(left, ids.length);
            source.read(ids, 0, step);
            switch (width) {
                case 4 -> gatherInts(ids, step, target.bytes, at);
                case 8 -> gatherLongs(ids, step, target.bytes, at);
                default -> {
                    for (int i = 0; i < step; i++) {
                        System.arraycopy(page, checked(ids[i]) * width, target.bytes, at + i * width, width);
                    }
                }
            }
            at += step * width;
            left -= step;
        }
    }

    private void gatherInts(int[] ids, int count, byte[] target, int at) {
        for (int i = 0; i < count; i++) {
            Bytes.putInt(target, at + 4 * i, Bytes.getInt(page, 4 * checked(ids[i])));
        }
    }

    private void gatherLongs(int[] ids, int count, byte[] target, int at) {
        for (int i = 0; i < count; i++) {
            Bytes.putLong(target, at + 8 * i, Bytes.getLong(page, 8 * checked(ids[i])));
        }
    }

    /** The ids wait where the offsets will go, so that the bytes can be counted before any is copied. */
    private void gatherBytes(HybridDecoder source, int count, ValueBuffer target) {
        int first = target.addVariable(count);
        int[] offsets = target.offsets;
        source.read(offsets, first + 1, count);
        long total = offsets[first];
        for (int i = first + 1; i <= first + count; i++) {
            int id = checked(offsets[i]);
            total += positions[id + 1] - positions[id] - 4;
        }
        target.reserveBytes(total);
        byte[] bytes = target.bytes;
        int at = offsets[first];
        for (int i = first + 1; i <= first + count; i++) {
            int start = positions[offsets[i]] + 4;
            int length = positions[offsets[i] + 1] - start;
            Bytes.append(page, start, bytes, at, length);
            at += length;
            offsets[i] = at;
        }
    }

    private int checked(int id) {
        if (id < 0 || id >= size) {
            throw outOfRange(id);
        }
        return id;
    }

    private BadDataException outOfRange(int id) {
        return BadDataException.damaged(
                "a page refers to entry " + Integer.toUnsignedString(id) + " of a dictionary of " + size);
    }
}
