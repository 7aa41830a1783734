package io.millrace.serializers.internal.shapes;

import io.millrace.serializers.internal.decoding.ColumnDecoder;
import io.millrace.serializers.internal.decoding.Decoding;
import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.internal.layout.BadRowException;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.ListData;
import io.millrace.tensors.internal.layout.StructData;
import java.util.BitSet;
import java.util.List;

/** Spark's ML vectors as dense lists. {@code ml} and {@code mllib} store the same struct. */
record SparkVectors() implements Decoding {
    static final StructType STORED = StructType.of(
            new TensorField("type", ScalarType.INT8),
            new TensorField("size", ScalarType.INT32),
            new TensorField("indices", new ListType(ScalarType.INT32)),
            new TensorField("values", new ListType(ScalarType.FLOAT64)));

    private static final byte SPARSE = 0;
    private static final byte DENSE = 1;

    @Override
    public ColumnType type() {
        return new ListType(ScalarType.FLOAT64);
    }

    @Override
    public ColumnDecoder open(ReaderMemory memory) {
        return new ColumnDecoder() {
            @Override
            public boolean expands() {
                return true;
            }

            @Override
            public long decodedBytes(ColumnData stored, int row) {
                return stored.isNull(row) ? 0 : 8L * Fields.of(stored).size(row, memory);
            }

            @Override
            public ColumnData decode(ColumnData stored) {
                return densify(stored, memory);
            }
        };
    }

    private static ListData densify(ColumnData stored, ReaderMemory memory) {
        Fields fields = Fields.of(stored);
        int rows = stored.length();
        long total = 0;
        boolean anySparse = false;
        for (int row = 0; row < rows; row++) {
            if (!stored.isNull(row)) {
                total += fields.size(row, memory);
                anySparse |= fields.isSparse(row);
            }
        }
        if (!anySparse) {
            return fields.values();
        }
        byte[] dense = memory.grow(Bytes.EMPTY, 8 * total);
        int[] offsets = new int[rows + 1];
        for (int row = 0; row < rows; row++) {
            int size = stored.isNull(row) ? 0 : fields.size(row, memory);
            if (!stored.isNull(row)) {
                fields.write(row, size, dense, 8 * offsets[row]);
            }
            offsets[row + 1] = offsets[row] + size;
        }
        return new ListData(offsets, new FixedData(8, dense, null, 0, offsets[rows]), stored.ownValidity(), 0, rows);
    }

    /** The struct's fields. The methods take rows that are not null. */
    private record Fields(FixedData types, FixedData sizes, ListData indices, ListData values) {
        static Fields of(ColumnData stored) {
            List<ColumnData> all = ((StructData) stored).children();
            return new Fields(
                    (FixedData) all.get(0), (FixedData) all.get(1), (ListData) all.get(2), (ListData) all.get(3));
        }

        boolean isSparse(int row) {
            byte type = types.values()[types.position(row)];
            if (types.isNull(row) || (type != SPARSE && type != DENSE)) {
                throw bad(row, "whose type is neither 0 (sparse) nor 1 (dense)");
            }
            return type == SPARSE;
        }

        int size(int row, ReaderMemory memory) {
            if (hasNull(values, row)) {
                throw bad(row, "with a null in place of values");
            } else if (!isSparse(row)) {
                return values.lengthOf(row);
            }
            int size = Bytes.getInt(sizes.values(), sizes.position(row));
            if (sizes.isNull(row) || size < 0) {
                throw bad(row, "whose size is null or negative");
            }
            try {
                memory.checkCell(8L * size, "a sparse vector");
            } catch (BadDataException e) {
                throw e.inRow(row);
            }
            return size;
        }

        void write(int row, int size, byte[] target, int at) {
            FixedData numbers = (FixedData) values.child();
            int from = numbers.position(values.start(row));
            int count = values.lengthOf(row);
            if (!isSparse(row)) {
                System.arraycopy(numbers.values(), from, target, at, 8 * count);
                return;
            } else if (hasNull(indices, row)) {
                throw bad(row, "with a null in place of indices");
            } else if (indices.lengthOf(row) != count) {
                throw bad(row, "with " + indices.lengthOf(row) + " indices for " + count + " values");
            }
            boolean ascending = true;
            int previous = -1;
            for (int i = 0; i < count; i++) {
                int index = index(row, i);
                if (index < 0 || index >= size) {
                    throw bad(row, "of size " + size + " with the index " + index);
                }
                ascending &= index > previous;
                previous = index;
                Bytes.putLong(target, at + 8 * index, Bytes.getLong(numbers.values(), from + 8 * i));
            }
            if (!ascending) {
                checkDistinct(row);
            }
        }

        /** {@code mllib} does not enforce the order of indices, and only a repeated one leaves the vector in doubt. */
        private void checkDistinct(int row) {
            BitSet seen = new BitSet();
            for (int i = 0; i < indices.lengthOf(row); i++) {
                int index = index(row, i);
                if (seen.get(index)) {
                    throw bad(row, "that has the index " + index + " twice");
                }
                seen.set(index);
            }
        }

        private int index(int row, int i) {
            FixedData all = (FixedData) indices.child();
            return Bytes.getInt(all.values(), all.position(indices.start(row) + i));
        }

        private static boolean hasNull(ListData lists, int row) {
            return lists.isNull(row)
                    || (lists.child().validity() != null && lists.elements(row).nullCount() > 0);
        }

        private static BadRowException bad(int row, String problem) {
            return new BadRowException(row, "is a Spark vector " + problem);
        }
    }
}
