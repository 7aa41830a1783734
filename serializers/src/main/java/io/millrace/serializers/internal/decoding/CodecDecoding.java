package io.millrace.serializers.internal.decoding;

import io.millrace.serializers.CellCodec;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.internal.layout.BadRowException;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.values.ColumnBuilder;
import io.millrace.tensors.internal.values.Scalars;
import java.io.IOException;

/** Decodes with a user's codec. */
public record CodecDecoding(CellCodec codec) implements Decoding {
    @Override
    public ColumnType type() {
        return codec.type();
    }

    @Override
    public ColumnDecoder open(ReaderMemory memory) {
        return new ColumnDecoder() {
            /** A codec does not say what a cell will take, so the first few tell, one batch at a time. */
            private long bytesPerRow = 1 << 20;

            @Override
            public boolean expands() {
                return true;
            }

            @Override
            public long decodedBytes(ColumnData stored, int row) {
                return bytesPerRow;
            }

            @Override
            public ColumnData decode(ColumnData stored) {
                ColumnData decoded = decodeAll(stored);
                bytesPerRow = Math.max(bytesPerRow / 4, decoded.sizeInBytes() / Math.max(1, stored.length()));
                return decoded;
            }
        };
    }

    private ColumnData decodeAll(ColumnData cells) {
        ColumnBuilder builder = new ColumnBuilder(codec.type());
        for (int row = 0; row < cells.length(); row++) {
            try {
                builder.add(cells.isNull(row) ? null : codec.decode(Scalars.asBytes(ScalarType.BINARY, cells, row)));
            } catch (IOException | RuntimeException | LinkageError e) {
                BadRowException failure = new BadRowException(row, "cannot be decoded as " + codec.name() + ": " + e);
                failure.initCause(e);
                throw failure;
            }
        }
        return builder.build();
    }
}
