package io.millrace.serializers.internal.shapes;

import io.millrace.serializers.internal.decoding.ColumnDecoder;
import io.millrace.serializers.internal.decoding.Decoding;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.internal.layout.BadRowException;

/**
 * Stands in for a tensor whose metadata makes no sense, since the order of its values is then unknown. It fails only
 * when the column is read, which leaves the file's other columns usable.
 */
record Refusal(ColumnType type, String problem) implements Decoding {

    @Override
    public ColumnDecoder open(ReaderMemory memory) {
        return stored -> {
            for (int row = 0; row < stored.length(); row++) {
                if (!stored.isNull(row)) {
                    throw new BadRowException(row, problem + ". Write the file again, or leave the column out");
                }
            }
            return stored;
        };
    }
}
