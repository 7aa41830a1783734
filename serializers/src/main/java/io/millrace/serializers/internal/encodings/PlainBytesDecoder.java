package io.millrace.serializers.internal.encodings;

import io.millrace.serializers.internal.io.ByteCursor;
import io.millrace.tensors.internal.layout.Bytes;
import java.util.Arrays;

/** PLAIN byte arrays, each behind its length in four bytes. */
final class PlainBytesDecoder implements ValueDecoder {
    private final ByteCursor input;
    private final int bytesPerValue;

    PlainBytesDecoder(ByteCursor input, int entries) {
        this.input = input;
        bytesPerValue =
                input.remaining() <= SMALL_PAGE ? input.remaining() / entries : longest(input.duplicate(), entries);
    }

    /** Stops at a length that does not fit, which is padding or else is refused when it is read. */
    private static int longest(ByteCursor values, int entries) {
        int longest = 0;
        for (int i = 0; i < entries && values.remaining() >= 4; i++) {
            int length = values.readInt();
            if (length < 0 || length > values.remaining()) {
                break;
            }
            values.take(length);
            longest = Math.max(longest, length);
            i += skipAlike(values, length, entries - 1 - i);
        }
        return 4 + longest;
    }

    /** Passes over values while they have a known length, and counts them. No look then has to wait for the one before. */
    private static int skipAlike(ByteCursor values, int length, int most) {
        byte[] page = values.bytes();
        int from = values.position();
        int last = from + values.remaining() - 4 - length;
        int count = 0;
        for (; count < most && from <= last && Bytes.getInt(page, from) == length; from += 4 + length) {
            count++;
        }
        values.take(from - values.position());
        return count;
    }

    @Override
    public int bytesPerValue() {
        return bytesPerValue;
    }

    @Override
    public void skip(int count) {
        for (int i = 0; i < count; i++) {
            int length = input.readInt();
            input.take(length);
            i += skipAlike(input, length, count - 1 - i);
        }
    }

    @Override
    public void read(int count, ValueBuffer target) {
        int from = input.position();
        int first = target.addVariable(count);
        int[] offsets = target.offsets;
        long total = offsets[first];
        for (int i = 1; i <= count; i++) {
            int length = input.readInt();
            input.take(length);
            total += length;
            offsets[first + i] = (int) total;
        }
        target.reserveBytes(total);
        for (int i = first; i < first + count; i++) {
            int length = offsets[i + 1] - offsets[i];
            Bytes.append(input.bytes(), from + 4, target.bytes, offsets[i], length);
            from += 4 + length;
        }
    }

    @Override
    public int readStripped(int count, byte[] header, ValueBuffer target) {
        int width = target.width();
        int length = header.length + width;
        int most = Math.min(count, input.remaining() / (4 + length));
        int at = target.addFixed(most);
        byte[] page = input.bytes();
        int from = input.position() + 4;
        int done = 0;
        while (done < most
                && Bytes.getInt(page, from - 4) == length
                && Arrays.equals(page, from, from + header.length, header, 0, header.length)) {
            System.arraycopy(page, from + header.length, target.bytes, at + done * width, width);
            from += 4 + length;
            done++;
        }
        input.take((long) done * (4 + length));
        target.count -= most - done;
        return done;
    }
}
