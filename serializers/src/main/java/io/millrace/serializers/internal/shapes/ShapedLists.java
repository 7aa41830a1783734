package io.millrace.serializers.internal.shapes;

import io.millrace.serializers.internal.decoding.ColumnDecoder;
import io.millrace.serializers.internal.decoding.Decoding;
import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.layout.BadRowException;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedListData;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.layout.ListData;
import io.millrace.tensors.internal.shapes.Reshaper;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Lists, at any depth, as tensors.
 *
 * @param physical the tensor in its stored order
 * @param permutation for each dimension of the result, the stored one that it is; empty if they are the same, as they
 *     must be where one is open
 */
record ShapedLists(TensorType physical, List<Integer> permutation) implements Decoding {
    @Override
    public TensorType type() {
        return new TensorType(physical.element(), Transposer.permute(physical.shape(), permutation));
    }

    /** The tensor that a fixed-size list of these makes. */
    ShapedLists stacked(int count) {
        List<Integer> shape =
                Stream.concat(Stream.of(count), physical.shape().stream()).toList();
        List<Integer> shifted = Stream.concat(Stream.of(0), permutation.stream().map(axis -> axis + 1))
                .toList();
        return new ShapedLists(new TensorType(physical.element(), shape), permutation.isEmpty() ? List.of() : shifted);
    }

    @Override
    public ColumnDecoder open(ReaderMemory memory) {
        int width = Layouts.width(physical.element());
        // A string has at least its offset.
        long rowBytes = (long) Layouts.fixedSize(physical) * (width == Layouts.VARIABLE ? 4 : Math.max(width, 1));
        return new ColumnDecoder() {
            /** A null is stored in next to nothing, and takes a whole tensor's room. */
            @Override
            public boolean expands() {
                return physical.isFixed();
            }

            @Override
            public long decodedBytes(ColumnData stored, int row) {
                return physical.isFixed() ? Math.min(rowBytes, Integer.MAX_VALUE) : 0;
            }

            @Override
            public ColumnData decode(ColumnData stored) {
                if (physical.isFixed() && stored.nullCount() > 0) {
                    checkRoomForNulls(stored, rowBytes, memory);
                }
                ColumnData tensors = reshape((ListData) stored);
                return permutation.isEmpty() ? tensors : transpose((FixedListData) tensors, memory);
            }
        };
    }

    private static void checkRoomForNulls(ColumnData stored, long rowBytes, ReaderMemory memory) {
        try {
            memory.checkCell(rowBytes, "a null tensor");
            memory.check((long) ((double) rowBytes * stored.length()), "a batch of tensors with nulls");
        } catch (BadDataException e) {
            throw e.inRow(IntStream.range(0, stored.length())
                    .filter(stored::isNull)
                    .findFirst()
                    .orElseThrow());
        }
    }

    private ColumnData reshape(ListData lists) {
        try {
            return Reshaper.apply(lists, physical);
        } catch (BadRowException e) {
            throw new BadRowException(e.row(), e.getMessage() + " of the file's Arrow schema");
        }
    }

    private FixedListData transpose(FixedListData tensors, ReaderMemory memory) {
        int[] shape = physical.shape().stream().mapToInt(Integer::intValue).toArray();
        ColumnData values = Transposer.apply(tensors.child(), tensors.length(), row -> shape, permutation, memory);
        return new FixedListData(tensors.size(), values, tensors.validity(), tensors.offset(), tensors.length());
    }
}
