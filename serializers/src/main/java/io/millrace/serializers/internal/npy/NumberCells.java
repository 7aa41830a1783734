package io.millrace.serializers.internal.npy;

import io.millrace.serializers.internal.decoding.TensorCells;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TimeResolution;
import io.millrace.tensors.TimestampType;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.shapes.Tensors;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Decodes arrays of values of a fixed width: booleans, numbers and times. */
final class NumberCells extends TensorCells {
    private final ArrayCell array;
    private final ColumnType element;
    private final int[] declared;
    private final BitSet missing;

    /** The last dtype that was found to suit the column. */
    private @Nullable Dtype accepted;

    private @Nullable Ticks ticks;

    /** Each NaT is marked in {@code missing}, by its index among the column's values. */
    NumberCells(ColumnType type, ReaderMemory memory, BitSet missing) {
        super(type, memory);
        this.missing = missing;
        array = new ArrayCell(memory);
        element = Tensors.elementOf(type);
        declared = Tensors.shapeOf(type).stream().mapToInt(Integer::intValue).toArray();
    }

    @Override
    protected int[] shape(byte[] cell, int from, int length) {
        array.open(cell, from, length);
        // An empty array has no value that could be of the wrong type, and NumPy makes it float64 unless told.
        if (!array.header().dtype().equals(accepted) && array.header().count() > 0) {
            accept(array.header().dtype());
        }
        return array.shape(declared);
    }

    private void accept(Dtype dtype) {
        if (dtype.kind() == 'M' && element instanceof TimestampType timestamp) {
            ticks = new Ticks(dtype, timestamp.resolution());
        } else if (dtype.element().equals(element)) {
            ticks = dtype.kind() == 'm' ? new Ticks(dtype, TimeResolution.NANOS) : null;
        } else {
            throw array.notOf(element);
        }
        accepted = dtype;
    }

    @Override
    protected void unpack(byte[] cell, int from, int length, byte[] target, int at) {
        array.copyValues(cell, target, at);
        int end = at + array.header().size();
        if (ticks != null) {
            convertTimes(ticks, target, at, end);
        } else if (element == ScalarType.BOOL) {
            // To NumPy any byte but 0 is true, and a view of other bytes is saved as it stands.
            for (int i = at; i < end; i++) {
                target[i] = (byte) (-(target[i] & 0xFF) >>> 31);
            }
        }
    }

    @Override
    public byte @Nullable [] plainHeader() {
        return accepted == null || ticks != null || element == ScalarType.BOOL ? null : array.plainHeader();
    }

    private void convertTimes(Ticks conversion, byte[] values, int from, int to) {
        for (int at = from; at < to; at += 8) {
            long stored = Bytes.getLong(values, at);
            if (stored == Ticks.NOT_A_TIME) {
                missing.set(at / 8);
            }
            Bytes.putLong(values, at, stored == Ticks.NOT_A_TIME ? 0 : conversion.convert(stored));
        }
    }

    @Override
    public void close() {
        array.close();
    }
}
