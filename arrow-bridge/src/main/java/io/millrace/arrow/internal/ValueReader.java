package io.millrace.arrow.internal;

import io.millrace.tensors.internal.layout.Bits;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.FixedData;
import java.util.Arrays;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/** Copies the buffers of single values out of Arrow. */
final class ValueReader {
    private ValueReader() {}

    /** The rows' bits, with a clear one for each gap. */
    static byte[] bits(ArrowBuf buffer, Rows rows) {
        byte[] source = new byte[Bits.bytesFor((int) rows.reach())];
        buffer.getBytes(0, source);
        byte[] bits = new byte[Bits.bytesFor(rows.length())];
        rows.forEachRun((from, to, count) -> Bits.copy(source, from, bits, to, count));
        return bits;
    }

    static FixedData fixed(int width, FieldVector vector, Rows rows, byte @Nullable [] validity) {
        byte[] values;
        if (vector instanceof BitVector) {
            values = booleans(bits(vector.getDataBuffer(), rows), rows.length());
        } else if (vector instanceof Decimal256Vector && width == 16) {
            values = narrowDecimals(copy(vector.getDataBuffer(), rows.withoutNulls(validity), 32));
        } else {
            values = copy(vector.getDataBuffer(), rows, width);
        }
        for (int row = 0; validity != null && row < rows.length(); row++) {
            if (!Bits.get(validity, row)) {
                Arrays.fill(values, row * width, (row + 1) * width, (byte) 0);
            }
        }
        return new FixedData(width, values, validity, 0, rows.length());
    }

    /** Strings or binaries. The nulls must already be gaps. */
    static BytesData bytes(FieldVector vector, Rows present, byte @Nullable [] validity) {
        if (vector instanceof BaseVariableWidthViewVector views) {
            return views(views, present, validity);
        }
        Spans spans = Spans.of(vector, present);
        return new BytesData(
                spans.offsets(), copy(vector.getDataBuffer(), spans.elements(), 1), validity, 0, present.length());
    }

    /** Each view points somewhere else, so there is no buffer to copy whole. */
    private static BytesData views(BaseVariableWidthViewVector views, Rows present, byte @Nullable [] validity) {
        int[] offsets = Spans.of(present, row -> 0, views::getValueLength).offsets();
        byte[] values = new byte[offsets[present.length()]];
        present.forEachRun((from, to, count) -> {
            for (int i = 0; i < count; i++) {
                byte[] value = views.get((int) from + i);
                System.arraycopy(value, 0, values, offsets[to + i], value.length);
            }
        });
        return new BytesData(offsets, values, validity, 0, present.length());
    }

    private static byte[] copy(ArrowBuf buffer, Rows rows, int width) {
        if (rows.reach() * width > buffer.capacity()) {
            throw new IllegalArgumentException(
                    "a buffer has " + buffer.capacity() + " bytes where " + rows.reach() * width + " are needed");
        }
        byte[] values = new byte[Bytes.arrayLength((long) rows.length() * width)];
        rows.forEachRun((from, to, count) -> buffer.getBytes(from * width, values, to * width, count * width));
        return values;
    }

    private static byte[] booleans(byte[] bits, int count) {
        byte[] values = new byte[count];
        for (int row = 0; row < count; row++) {
            values[row] = (byte) ((bits[row >>> 3] >>> (row & 7)) & 1);
        }
        return values;
    }

    /** Arrow may spend 256 bits on a precision that Millrace holds in 128. */
    private static byte[] narrowDecimals(byte[] wide) {
        byte[] narrow = new byte[wide.length / 2];
        for (int at = 0; at < wide.length; at += 32) {
            long sign = Bytes.getLong(wide, at + 8) >> 63;
            if (Bytes.getLong(wide, at + 16) != sign || Bytes.getLong(wide, at + 24) != sign) {
                throw new IllegalArgumentException("decimal " + at / 32 + " has more digits than its type allows");
            }
            System.arraycopy(wide, at, narrow, at / 2, 16);
        }
        return narrow;
    }
}
