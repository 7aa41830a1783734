package io.millrace.serializers.internal.encodings;

import io.millrace.serializers.internal.io.ByteCursor;
import io.millrace.tensors.internal.layout.Bytes;

/** PLAIN byte arrays, each behind its length in four bytes. */
final class PlainBytesDecoder implements ValueDecoder {
    private final ByteCursor input;
    private final int average;

    PlainBytesDecoder(ByteCursor input, int entries) {
        this.input = input;
        average = input.remaining() / entries;
    }

    @Override
    public int bytesPerValue() {
        return average;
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
}
