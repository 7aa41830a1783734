package io.millrace.serializers.internal.encodings;

import io.millrace.serializers.internal.io.ByteCursor;

/** PLAIN values of a fixed width, which are stored as a batch holds them. */
record PlainFixedDecoder(ByteCursor input, int bytesPerValue) implements ValueDecoder {
    @Override
    public void read(int count, ValueBuffer target) {
        int from = input.take((long) count * bytesPerValue);
        int at = target.addFixed(count);
        System.arraycopy(input.bytes(), from, target.bytes, at, count * bytesPerValue);
    }
}
