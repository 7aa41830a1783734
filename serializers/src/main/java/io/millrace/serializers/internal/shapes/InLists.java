package io.millrace.serializers.internal.shapes;

import io.millrace.serializers.internal.decoding.ColumnDecoder;
import io.millrace.serializers.internal.decoding.Decoding;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.internal.layout.BadRowException;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.ListData;
import java.util.Arrays;

/** Decodes the elements of lists, or the pairs of maps. A bad element is reported as the row that holds it. */
record InLists(ColumnType type, Decoding element) implements Decoding {

    @Override
    public ColumnDecoder open(ReaderMemory memory) {
        return new Decoder(element.open(memory));
    }

    private record Decoder(ColumnDecoder element) implements ColumnDecoder {
        @Override
        public ColumnData decode(ColumnData stored) {
            ListData lists = (ListData) stored;
            int first = lists.start(0);
            ColumnData decoded;
            try {
                decoded = element.decode(lists.elements());
            } catch (BadRowException e) {
                int row = 0;
                while (lists.start(row + 1) - first <= e.row()) {
                    row++;
                }
                throw inRow(row, e);
            }
            if (first == 0) {
                return new ListData(lists.offsets(), decoded, lists.validity(), lists.offset(), lists.length());
            }
            int[] offsets = new int[lists.length() + 1];
            Arrays.setAll(offsets, row -> lists.start(row) - first);
            return new ListData(offsets, decoded, lists.ownValidity(), 0, lists.length());
        }

        @Override
        public boolean expands() {
            return element.expands();
        }

        @Override
        public long decodedBytes(ColumnData stored, int row) {
            ListData lists = (ListData) stored;
            long bytes = 0;
            try {
                for (int i = lists.start(row); i < lists.start(row + 1); i++) {
                    bytes += element.decodedBytes(lists.child(), i);
                }
            } catch (BadRowException e) {
                throw inRow(row, e);
            }
            return bytes;
        }

        @Override
        public void close() {
            element.close();
        }

        private static BadRowException inRow(int row, BadRowException e) {
            return new BadRowException(row, "has an element that " + e.getMessage());
        }
    }
}
