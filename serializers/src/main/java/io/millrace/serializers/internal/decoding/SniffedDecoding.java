package io.millrace.serializers.internal.decoding;

import io.millrace.serializers.internal.images.ImageDecoding;
import io.millrace.serializers.internal.images.ImageHeaders;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.serializers.internal.npy.ArrayDecoding;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TimestampType;
import io.millrace.tensors.internal.convert.Constants;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.shapes.Tensors;
import org.jspecify.annotations.Nullable;

/** Decodes the binary cells of a column that is declared to hold tensors: as images if they are, and else as arrays. */
public record SniffedDecoding(ColumnType type) implements Decoding {
    public static boolean canGive(ColumnType type) {
        ColumnType element = Tensors.elementOf(type);
        return !element.equals(type)
                && ((element instanceof ScalarType && element != ScalarType.NULL) || element instanceof TimestampType);
    }

    @Override
    public ColumnDecoder open(ReaderMemory memory) {
        return new ColumnDecoder() {
            private @Nullable ColumnDecoder chosen;

            @Override
            public boolean expands() {
                return true;
            }

            @Override
            public long decodedBytes(ColumnData stored, int row) {
                return choose((BytesData) stored, row).decodedBytes(stored, row);
            }

            @Override
            public ColumnData decode(ColumnData stored) {
                for (int row = 0; row < stored.length(); row++) {
                    if (!stored.isNull(row)) {
                        return choose((BytesData) stored, row).decode(stored);
                    }
                }
                return Constants.nulls(type, stored.length());
            }

            @Override
            public byte @Nullable [] plainHeader() {
                return chosen == null ? null : chosen.plainHeader();
            }

            private ColumnDecoder choose(BytesData cells, int row) {
                if (chosen == null) {
                    int length = cells.start(row + 1) - cells.start(row);
                    boolean image = ImageDecoding.canGive(type)
                            && ImageHeaders.read(cells.values(), cells.start(row), length) != null;
                    chosen = (image ? ImageDecoding.stored(type) : new ArrayDecoding(type)).open(memory);
                }
                return chosen;
            }

            @Override
            public void close() {
                if (chosen != null) {
                    chosen.close();
                }
            }
        };
    }
}
