package io.millrace.serializers.internal.encodings;

import io.millrace.serializers.internal.io.ByteCursor;

/** DELTA_LENGTH_BYTE_ARRAY: all lengths as deltas, then all bytes. */
final class DeltaLengthDecoder implements ValueDecoder {
    private final DeltaStream lengths;
    private final ByteCursor input;
    private final int average;

    DeltaLengthDecoder(ByteCursor input, int entries) {
        lengths = new DeltaStream(DeltaStream.cut(input));
        this.input = input;
        average = 4 + input.remaining() / entries;
    }

    @Override
    public int bytesPerValue() {
        return average;
    }

    @Override
    public void read(int count, ValueBuffer target) {
        int first = target.addVariable(count);
        int start = target.offsets[first];
        long total = start;
        for (int i = 1; i <= count; i++) {
            total += lengths.nextLength();
            target.offsets[first + i] = (int) total;
        }
        int from = input.take(total - start);
        target.reserveBytes(total);
        System.arraycopy(input.bytes(), from, target.bytes, start, (int) total - start);
    }
}
