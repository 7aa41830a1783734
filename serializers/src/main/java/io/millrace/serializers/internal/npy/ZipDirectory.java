package io.millrace.serializers.internal.npy;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.tensors.internal.layout.Bytes;
import java.util.Arrays;

/**
 * Finds the array in a .npz archive: the member {@code arr}, as Petastorm names it, or else the only one. The JDK
 * reads a zip's directory only from a file, and its stream allocates kilobytes for each archive. The offsets are those
 * of PKWARE's APPNOTE.
 */
final class ZipDirectory {
    private static final int LOCAL_HEADER = 0x04034B50;
    private static final int ENTRY = 0x02014B50;
    private static final int END = 0x06054B50;
    private static final int END_64 = 0x06064B50;
    private static final int LOCATOR_64 = 0x07064B50;
    private static final int END_SIZE = 22;
    private static final long SEE_ZIP_64 = 0xFFFFFFFFL;
    private static final int DEFLATED = 8;
    private static final byte[] NAME = "arr.npy".getBytes(US_ASCII);
    private static final int STEM = 3;

    private byte[] bytes = Bytes.EMPTY;
    private int from;
    private int length;
    /** The next of the member's 64-bit fields. */
    private long wideAt;

    boolean deflated;
    int checksum;
    long size;
    /** Where the member's stored bytes begin, in the cell's array. */
    int storedAt;

    int storedSize;

    static boolean hasMagic(byte[] bytes, int from, int length) {
        return length >= 4 && Bytes.getInt(bytes, from) == LOCAL_HEADER;
    }

    /** Fills in the fields; false if the archive plainly holds something else. */
    boolean find(byte[] bytes, int from, int length) {
        this.bytes = bytes;
        this.from = from;
        this.length = length;
        long end = findEnd();
        long members = u16(end + 10);
        long entry = u32(end + 16);
        if (end >= 20 && u32(end - 20) == LOCATOR_64) {
            long wideEnd = u64(end - 12);
            expect(wideEnd, END_64);
            members = u64(wideEnd + 32);
            entry = u64(wideEnd + 48);
        }
        long chosen = members == 1 ? entry : -1;
        boolean arrays = false;
        for (long left = members; left > 0; left--) {
            expect(entry, ENTRY);
            int nameLength = u16(entry + 28);
            int name = at(entry + 46, nameLength);
            int nameEnd = name + nameLength;
            if (Arrays.equals(bytes, name, nameEnd, NAME, 0, nameLength == STEM ? STEM : NAME.length)) {
                chosen = entry;
            }
            arrays |= Arrays.equals(bytes, Math.max(name, nameEnd - 4), nameEnd, NAME, STEM, NAME.length);
            entry += 46L + nameLength + u16(entry + 30) + u16(entry + 32);
        }
        if (chosen < 0 && arrays) {
            throw new BadDataException("it is a .npz archive of " + members
                    + " members, and none is named arr. Store each array in a column of its own.");
        }
        return chosen >= 0 && describe(chosen, arrays);
    }

    private boolean describe(long entry, boolean namedAsArray) {
        int method = u16(entry + 10);
        if ((u16(entry + 8) & 1) != 0 || (method != 0 && method != DEFLATED)) {
            if (!namedAsArray) {
                return false;
            }
            throw new BadDataException(
                    "its .npz archive is encrypted, or compressed with something other than deflate. Write it with"
                            + " numpy.savez or numpy.savez_compressed.");
        }
        deflated = method == DEFLATED;
        checksum = (int) u32(entry + 16);
        wideAt = -1;
        size = widened(entry, 24);
        long stored = widened(entry, 20);
        long local = widened(entry, 42);
        expect(local, LOCAL_HEADER);
        storedAt = at(local + 30 + u16(local + 26) + u16(local + 28), stored);
        storedSize = (int) stored;
        // Deflate's longest match, of 258 bytes, takes at least two bits.
        if (deflated ? size > 1032 * stored : size != stored) {
            throw BadDataException.damaged("its .npz archive claims " + size + " bytes from " + stored);
        }
        return true;
    }

    /** A field of 32 bits, or what stands for it in the zip64 extra field, which holds only those that overflow. */
    private long widened(long entry, int field) {
        long value = u32(entry + field);
        if (value != SEE_ZIP_64) {
            return value;
        }
        long extra = entry + 46 + u16(entry + 28);
        for (long end = extra + u16(entry + 30); wideAt < 0; extra += 4L + u16(extra + 2)) {
            if (extra >= end) {
                throw malformed();
            }
            wideAt = u16(extra) == 1 ? extra + 4 : -1;
        }
        wideAt += 8;
        return u64(wideAt - 8);
    }

    /** Only a comment follows the end record. */
    private long findEnd() {
        for (int end = length - END_SIZE; end >= Math.max(0, length - END_SIZE - 0xFFFF); end--) {
            if (u32(end) == END && u16(end + 20L) == length - END_SIZE - end) {
                return end;
            }
        }
        throw BadDataException.damaged("its .npz archive has no directory, as if it were cut short");
    }

    private void expect(long position, int signature) {
        if (u32(position) != signature) {
            throw malformed();
        }
    }

    private int u16(long position) {
        return Bytes.getShort(bytes, at(position, 2)) & 0xFFFF;
    }

    private long u32(long position) {
        return Bytes.getInt(bytes, at(position, 4)) & 0xFFFFFFFFL;
    }

    private long u64(long position) {
        long value = Bytes.getLong(bytes, at(position, 8));
        if (value < 0) {
            throw malformed();
        }
        return value;
    }

    private int at(long position, long count) {
        if (position < 0 || count > length - position) {
            throw malformed();
        }
        return from + (int) position;
    }

    private static BadDataException malformed() {
        return BadDataException.damaged("the directory of its .npz archive is malformed");
    }
}
