package io.millrace.serializers.internal.npy;

import io.millrace.serializers.internal.decoding.ColumnDecoder;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.internal.layout.Bits;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.FixedListData;
import io.millrace.tensors.internal.layout.ListData;
import io.millrace.tensors.internal.layout.StructData;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@link NumberCells}, with a null in the place of each NaT. */
final class NumberArrays implements ColumnDecoder {
    private final BitSet missing = new BitSet();
    private final NumberCells cells;

    NumberArrays(ColumnType type, ReaderMemory memory) {
        cells = new NumberCells(type, memory, missing);
    }

    @Override
    public ColumnData decode(ColumnData stored) {
        missing.clear();
        ColumnData decoded = cells.decode(stored);
        return missing.isEmpty() ? decoded : withNulls(decoded);
    }

    /** The column is new, so each of its offsets is 0. */
    private ColumnData withNulls(ColumnData data) {
        if (data instanceof StructData open) {
            List<ColumnData> parts =
                    List.of(withNulls(open.children().get(0)), open.children().get(1));
            return new StructData(parts, data.validity(), 0, data.length());
        } else if (data instanceof ListData lists) {
            return new ListData(lists.offsets(), withNulls(lists.child()), data.validity(), 0, data.length());
        } else if (data instanceof FixedListData lists) {
            return new FixedListData(lists.size(), withNulls(lists.child()), data.validity(), 0, data.length());
        }
        byte[] validity = new byte[Bits.bytesFor(data.length())];
        for (int i = 0; i < data.length(); i++) {
            if (!missing.get(i) && !data.isNull(i)) {
                Bits.set(validity, i);
            }
        }
        return new FixedData(8, ((FixedData) data).values(), validity, 0, data.length());
    }

    @Override
    public long decodedBytes(ColumnData stored, int row) {
        return cells.decodedBytes(stored, row);
    }

    @Override
    public byte @Nullable [] plainHeader() {
        return cells.plainHeader();
    }

    @Override
    public boolean expands() {
        return true;
    }

    @Override
    public void close() {
        cells.close();
    }
}
