package io.millrace.serializers.internal.images;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.tensors.internal.layout.Bytes;

/** Steps through the markers of a JPEG, and reads the segments that they begin. */
final class JpegSegments {
    static final int FIRST_RESTART = 0xd0;
    static final int END_OF_IMAGE = 0xd9;

    private static final long ONES = 0x01010101_01010101L;

    private final byte[] cell;
    private final int end;
    private int at;
    private int segmentEnd;

    JpegSegments(byte[] cell, int from, int length) {
        this.cell = cell;
        end = from + length;
        at = from + 2;
        segmentEnd = at;
    }

    /** Moves past what is left of the segment, and past stray bytes, to the next marker's content. */
    int nextMarker() {
        at = segmentEnd;
        while (at < end - 1 && (cell[at] != -1 || cell[at + 1] == -1 || cell[at + 1] == 0)) {
            at++;
        }
        if (at >= end - 1) {
            throw cutShort();
        }
        int marker = cell[at + 1] & 0xff;
        at += 2;
        segmentEnd = at;
        if (marker >= 0xc0 && (marker < FIRST_RESTART || marker > END_OF_IMAGE)) {
            int length = end - at < 2 ? 2 : Math.max((cell[at] & 0xff) << 8 | (cell[at + 1] & 0xff), 2);
            if (length > end - at) {
                throw cutShort();
            }
            segmentEnd = at + length;
            at += 2;
        }
        return marker;
    }

    int remaining() {
        return segmentEnd - at;
    }

    int bytesAfterSegment() {
        return end - segmentEnd;
    }

    int readByte() {
        if (at == segmentEnd) {
            throw damaged("a segment is shorter than its content");
        }
        return cell[at++] & 0xff;
    }

    int readShort() {
        return readByte() << 8 | readByte();
    }

    /** Whether the segment goes on with this text, and then at least so many bytes. */
    boolean readTag(String tag, int bytesAfter) {
        boolean matches = remaining() >= tag.length() + bytesAfter;
        for (int i = 0; matches && i < tag.length(); i++) {
            matches = readByte() == tag.charAt(i);
        }
        return matches;
    }

    /** Copies the coded data up to the next marker, less the zero that follows each 0xff, and gives its length. */
    int readCodedData(byte[] target) {
        int in = segmentEnd;
        int out = 0;
        while (true) {
            while (in <= end - 8) {
                long word = Bytes.getLong(cell, in);
                Bytes.putLong(target, out, word);
                long marks = (~word - ONES) & word & (ONES << 7);
                if (marks != 0) {
                    in += Long.numberOfTrailingZeros(marks) >>> 3;
                    out += Long.numberOfTrailingZeros(marks) >>> 3;
                    break;
                }
                in += 8;
                out += 8;
            }
            if (in >= end - 1) {
                throw cutShort();
            } else if (cell[in] != -1) {
                target[out++] = cell[in++];
            } else if (cell[in + 1] == 0) {
                target[out++] = -1;
                in += 2;
            } else if (cell[in + 1] == -1) {
                in++;
            } else {
                segmentEnd = in;
                return out;
            }
        }
    }

    static BadDataException damaged(String finding) {
        return new BadDataException("the JPEG is damaged: " + finding + ".");
    }

    private static BadDataException cutShort() {
        return new BadDataException("the JPEG is cut short.");
    }
}
