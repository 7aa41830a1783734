package io.millrace.serializers.internal.shapes;

import io.millrace.serializers.internal.decoding.ColumnDecoder;
import io.millrace.serializers.internal.decoding.Decoding;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.layout.BadRowException;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.ListData;
import io.millrace.tensors.internal.layout.StructData;
import io.millrace.tensors.internal.shapes.Tensors;
import java.util.Arrays;
import java.util.List;

/**
 * Arrow's {@code variable_shape_tensor}: structs of a row's values and its shape.
 *
 * @param uniform the stored dimensions that all rows share, and {@link TensorType#OPEN} for the others
 * @param permutation for each dimension of the result, the stored one that it is; empty if they are the same
 * @param dataAt which of the struct's two fields holds the values
 */
record VariableTensors(ColumnType type, List<Integer> uniform, List<Integer> permutation, int dataAt)
        implements Decoding {

    @Override
    public ColumnDecoder open(ReaderMemory memory) {
        if (uniform.contains(TensorType.OPEN)) {
            return stored -> decodeOpen((StructData) stored, memory);
        }
        ColumnDecoder fixed =
                new ShapedLists(new TensorType(Tensors.elementOf(type), uniform), permutation).open(memory);
        return new ColumnDecoder() {
            @Override
            public boolean expands() {
                return true;
            }

            @Override
            public long decodedBytes(ColumnData stored, int row) {
                return fixed.decodedBytes(data((StructData) stored), row);
            }

            @Override
            public ColumnData decode(ColumnData stored) {
                checkedShapes((StructData) stored, memory);
                return fixed.decode(data((StructData) stored));
            }
        };
    }

    private ColumnData decodeOpen(StructData stored, ReaderMemory memory) {
        int rows = stored.length();
        int rank = uniform.size();
        int[] physical = checkedShapes(stored, memory);
        int[] logical = physical;
        ColumnData values = data(stored).elements();
        if (!permutation.isEmpty()) {
            values = Transposer.apply(
                    values,
                    rows,
                    row -> Arrays.copyOfRange(physical, row * rank, (row + 1) * rank),
                    permutation,
                    memory);
            logical = new int[physical.length];
            Arrays.setAll(logical, i -> physical[i - i % rank + permutation.get(i % rank)]);
        }
        return Tensors.column(type, values, logical, stored.ownValidity(), rows);
    }

    /** Each row's stored dimensions in turn, with zeros for a null row. */
    private int[] checkedShapes(StructData stored, ReaderMemory memory) {
        ListData data = data(stored);
        ListData shapes = (ListData) stored.children().get(1 - dataAt);
        FixedData dimensions = (FixedData) shapes.child();
        int[] declared = uniform.stream().mapToInt(Integer::intValue).toArray();
        int[] shape = new int[declared.length];
        int[] all = memory.grow(new int[0], (long) stored.length() * shape.length);
        for (int row = 0; row < stored.length(); row++) {
            if (stored.isNull(row)) {
                continue;
            } else if (data.isNull(row) || shapes.isNull(row)) {
                throw new BadRowException(row, "is a tensor whose data or shape is null");
            } else if (shapes.lengthOf(row) != shape.length) {
                throw new BadRowException(
                        row, "has " + shapes.lengthOf(row) + " dimensions, where its type has " + shape.length);
            }
            long size = 1;
            for (int i = 0; i < shape.length; i++) {
                int at = shapes.start(row) + i;
                shape[i] = Bytes.getInt(dimensions.values(), dimensions.position(at));
                if (dimensions.isNull(at) || shape[i] < 0) {
                    throw new BadRowException(row, "has a dimension that is null or negative");
                }
                size = Math.min(size * shape[i], 1L << 31);
            }
            if (size != data.lengthOf(row)) {
                throw new BadRowException(
                        row,
                        "has " + data.lengthOf(row) + " values, which do not fit its shape " + Arrays.toString(shape));
            }
            Tensors.checkShape(shape, declared, row);
            System.arraycopy(shape, 0, all, row * shape.length, shape.length);
        }
        return all;
    }

    private ListData data(StructData stored) {
        return (ListData) stored.children().get(dataAt);
    }
}
