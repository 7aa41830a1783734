package io.millrace.serializers.internal.shapes;

import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.internal.gather.Gather;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Reorders the values of tensors, as NumPy's {@code transpose} and a copy would. Dimension {@code i} of the result is
 * the stored dimension {@code permutation[i]}, so (2, 0, 1) makes 500x100x200 of 100x200x500.
 */
final class Transposer {
    /** Takes {@code count} values, {@code stride} apart, for the places from {@code to} on. */
    private interface Run {
        void take(int from, int stride, int to, int count);
    }

    private Transposer() {}

    /** An empty permutation changes nothing. */
    static List<Integer> permute(List<Integer> shape, List<Integer> permutation) {
        return permutation.isEmpty()
                ? shape
                : permutation.stream().map(shape::get).toList();
    }

    /** The values are those of all rows, end to end, and the shapes are the stored ones. */
    static ColumnData apply(
            ColumnData values, int rows, IntFunction<int[]> shapes, List<Integer> permutation, ReaderMemory memory) {
        int[] axes = permutation.stream().mapToInt(Integer::intValue).toArray();
        if (values instanceof FixedData fixed && fixed.nullCount() == 0) {
            byte[] target = memory.grow(Bytes.EMPTY, (long) fixed.length() * fixed.width());
            walk(rows, shapes, axes, (from, stride, to, count) -> copy(fixed, from, stride, target, to, count));
            return new FixedData(fixed.width(), target, null, 0, fixed.length());
        }
        memory.check(8L * values.length() + values.sizeInBytes(), "a batch of permuted tensors");
        int[] order = new int[values.length()];
        walk(rows, shapes, axes, (from, stride, to, count) -> {
            for (int i = 0; i < count; i++) {
                order[to + i] = from + i * stride;
            }
        });
        return Gather.rows(values, order);
    }

    /** Visits the result's innermost runs in order, counting through the outer dimensions like an odometer. */
    private static void walk(int rows, IntFunction<int[]> shapes, int[] axes, Run run) {
        int last = axes.length - 1;
        int[] strides = new int[axes.length];
        int[] counters = new int[axes.length];
        int to = 0;
        for (int row = 0; row < rows; row++) {
            int[] shape = shapes.apply(row);
            int size = 1;
            for (int axis = last; axis >= 0; axis--) {
                strides[axis] = size;
                size *= shape[axis];
            }
            int count = shape[axes[last]];
            int from = to;
            for (int end = to + size; to < end; to += count) {
                run.take(from, strides[axes[last]], to, count);
                for (int i = last - 1; i >= 0; i--) {
                    from += strides[axes[i]];
                    if (++counters[i] < shape[axes[i]]) {
                        break;
                    }
                    from -= counters[i] * strides[axes[i]];
                    counters[i] = 0;
                }
            }
        }
    }

    private static void copy(FixedData values, int from, int stride, byte[] target, int to, int count) {
        byte[] source = values.values();
        int width = values.width();
        int in = values.position(from);
        if (stride == 1) {
            System.arraycopy(source, in, target, to * width, count * width);
            return;
        }
        Bytes.copyStrided(source, in, stride * width, count, width, target, to * width);
    }
}
