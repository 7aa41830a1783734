package io.millrace.tensors.internal.gather;

import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;

/** The inner loops of {@link Gather} for values of one width. */
final class FixedGather {
    private FixedGather() {}

    static byte[] values(ColumnData[] sources, int width, Picks picks) {
        byte[][] values = new byte[sources.length][];
        int[] bases = new int[sources.length];
        for (int i = 0; i < sources.length; i++) {
            FixedData source = (FixedData) sources[i];
            values[i] = source.values();
            bases[i] = source.position(0);
        }
        byte[] target = new byte[Bytes.arrayLength((long) picks.rows() * width)];
        if (picks.lengths() != null) {
            ranges(values, bases, width, picks, target);
            return target;
        }
        switch (width) {
            case 8 -> longs(values, bases, picks.sources(), picks.starts(), picks.rows(), target);
            case 4 -> ints(values, bases, picks.sources(), picks.starts(), picks.rows(), target);
            case 2 -> shorts(values, bases, picks.sources(), picks.starts(), picks.rows(), target);
            case 1 -> bytes(values, bases, picks.sources(), picks.starts(), picks.rows(), target);
            default -> ranges(values, bases, width, picks, target);
        }
        return target;
    }

    private static void ranges(byte[][] values, int[] bases, int width, Picks picks, byte[] target) {
        int[] which = picks.sources();
        int[] starts = picks.starts();
        int at = 0;
        for (int i = 0; i < picks.entries(); i++) {
            int length = picks.length(i) * width;
            Bytes.append(values[which[i]], bases[which[i]] + starts[i] * width, target, at, length);
            at += length;
        }
    }

    private static void longs(byte[][] values, int[] bases, int[] which, int[] rows, int count, byte[] target) {
        for (int i = 0; i < count; i++) {
            int source = which[i];
            Bytes.putLong(target, i * 8, Bytes.getLong(values[source], bases[source] + rows[i] * 8));
        }
    }

    private static void ints(byte[][] values, int[] bases, int[] which, int[] rows, int count, byte[] target) {
        for (int i = 0; i < count; i++) {
            int source = which[i];
            Bytes.putInt(target, i * 4, Bytes.getInt(values[source], bases[source] + rows[i] * 4));
        }
    }

    private static void shorts(byte[][] values, int[] bases, int[] which, int[] rows, int count, byte[] target) {
        for (int i = 0; i < count; i++) {
            int source = which[i];
            Bytes.putShort(target, i * 2, Bytes.getShort(values[source], bases[source] + rows[i] * 2));
        }
    }

    private static void bytes(byte[][] values, int[] bases, int[] which, int[] rows, int count, byte[] target) {
        for (int i = 0; i < count; i++) {
            int source = which[i];
            target[i] = values[source][bases[source] + rows[i]];
        }
    }
}
