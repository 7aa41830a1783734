package io.millrace.serializers.internal.npy;

import io.millrace.tensors.internal.layout.Bytes;

/** Copies an array from Fortran order, where the first index runs fastest, to row-major order, where the last does. */
final class Transposer {
    private final int[] lengths = new int[Dtype.HIGHEST_RANK];
    private final int[] strides = new int[Dtype.HIGHEST_RANK];
    private final int[] index = new int[Dtype.HIGHEST_RANK];

    /** The array must not be empty. */
    void toRowMajor(byte[] source, int from, int[] shape, int width, byte[] target, int at) {
        // Dimensions of 1 change no order, and would only lengthen each carry below.
        int rank = 0;
        int size = width;
        for (int length : shape) {
            if (length > 1) {
                lengths[rank] = length;
                strides[rank] = size;
                index[rank++] = 0;
                size *= length;
            }
        }
        if (rank < 2) {
            System.arraycopy(source, from, target, at, size);
            return;
        }
        int run = lengths[rank - 1];
        int start = from;
        for (int to = at; to < at + size; to += run * width) {
            Bytes.copyStrided(source, start, strides[rank - 1], run, width, target, to);
            for (int axis = rank - 2; axis >= 0; axis--) {
                start += strides[axis];
                if (++index[axis] < lengths[axis]) {
                    break;
                }
                index[axis] = 0;
                start -= strides[axis + 1];
            }
        }
    }
}
