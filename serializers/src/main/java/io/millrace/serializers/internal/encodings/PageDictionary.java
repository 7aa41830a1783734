package io.millrace.serializers.internal.encodings;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ByteCursor;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.Layouts;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A chunk's dictionary, read in place from its page. */
final class PageDictionary implements ValueDictionary {
    /** Room for so many bytes an entry, with its length, costs less than counting them. */
    private static final int LONGEST_UNCOUNTED = 20;

    private final byte[] page;
    private final int size;
    private final int width;
    /** For byte arrays: where each one's length is stored, and one more entry for the end. */
    private final int[] positions;

    private final int longest;

    // The last header that was asked about, and whether every entry is that and then the same number of bytes.
    private byte @Nullable [] checkedHeader;
    private boolean isUniform;

    PageDictionary(byte[] page, int length, int size, int width, ReaderMemory memory) {
        this.page = page;
        this.size = size;
        this.width = width;
        positions = memory.reserveInts(width == Layouts.VARIABLE ? size + 1 : 0, "a dictionary");
        ByteCursor values = new ByteCursor(page, 0, length);
        int most = Math.max(width, 0);
        for (int i = 1; i < positions.length; i++) {
            values.take(values.readInt());
            positions[i] = values.position();
            most = Math.max(most, positions[i] - positions[i - 1]);
        }
        longest = most;
    }

    @Override
    public int longestValue() {
        return longest;
    }

    @Override
    public void release(ReaderMemory memory) {
        memory.giveBack(page);
        memory.release(positions);
    }

    @Override
    public void gather(HybridDecoder source, int count, ValueBuffer target) {
        if (width == Layouts.VARIABLE) {
            gatherBytes(source, count, target);
            return;
        }
        int[] ids = target.scratch;
        int at = target.addFixed(count);
        for (int left = count; left > 0; ) {
            int step = Math.min(left, ids.length);
            source.read(ids, 0, step);
            if (width == 8) {
                gatherLongs(ids, step, target.bytes, at);
            } else {
                for (int i = 0; i < step; i++) {
                    System.arraycopy(page, checked(ids[i]) * width, target.bytes, at + i * width, width);
                }
            }
            at += step * width;
            left -= step;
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
        boolean bounded = longest <= LONGEST_UNCOUNTED && target.isShortLived();
        target.reserveBytes(offsets[first] + (bounded ? count * (longest - 4L) : lengthOf(offsets, first + 1, count)));
        byte[] bytes = target.bytes;
        int at = offsets[first];
        for (int i = first + 1; i <= first + count; i++) {
            int start = positions[checked(offsets[i])] + 4;
            int length = positions[offsets[i] + 1] - start;
            Bytes.append(page, start, bytes, at, length);
            at += length;
            offsets[i] = at;
        }
    }

    private long lengthOf(int[] ids, int from, int count) {
        long total = 0;
        for (int i = from; i < from + count; i++) {
            int id = checked(ids[i]);
            total += positions[id + 1] - positions[id] - 4;
        }
        return total;
    }

    /** Ids cannot be put back, so this is all or nothing: the entries are checked once, and not as they are used. */
    int gatherStripped(HybridDecoder source, int count, byte[] header, ValueBuffer target) {
        int cell = 4 + header.length + target.width();
        if (width != Layouts.VARIABLE || longest != cell) {
            return 0;
        } else if (!Arrays.equals(header, checkedHeader)) {
            checkedHeader = header;
            isUniform = allBeginWith(header, cell);
        }
        if (!isUniform) {
            return 0;
        }
        int[] ids = target.scratch;
        int length = target.width();
        int at = target.addFixed(count);
        for (int left = count; left > 0; left -= ids.length) {
            int step = Math.min(left, ids.length);
            source.read(ids, 0, step);
            for (int i = 0; i < step; i++, at += length) {
                System.arraycopy(page, (checked(ids[i]) + 1) * cell - length, target.bytes, at, length);
            }
        }
        return count;
    }

    private boolean allBeginWith(byte[] header, int cell) {
        for (int i = 0; i < size; i++) {
            int from = positions[i] + 4;
            if (positions[i + 1] - positions[i] != cell
                    || !Arrays.equals(page, from, from + header.length, header, 0, header.length)) {
                return false;
            }
        }
        return true;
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
