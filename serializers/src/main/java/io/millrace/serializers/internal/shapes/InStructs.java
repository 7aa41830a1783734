package io.millrace.serializers.internal.shapes;

import io.millrace.serializers.internal.decoding.ColumnDecoder;
import io.millrace.serializers.internal.decoding.Decoding;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.StructData;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Decodes some fields of a struct, given by their places, and passes the others on. */
record InStructs(StructType type, Map<Integer, Decoding> fields) implements Decoding {
    /** Null if no field is decoded. */
    static @Nullable InStructs of(StructType stored, IntFunction<@Nullable Decoding> find) {
        List<TensorField> types = new ArrayList<>(stored.fields());
        Map<Integer, Decoding> fields = new LinkedHashMap<>();
        for (int i = 0; i < types.size(); i++) {
            Decoding decoding = find.apply(i);
            if (decoding != null) {
                fields.put(i, decoding);
                types.set(i, new TensorField(types.get(i).name(), decoding.type()));
            }
        }
        return fields.isEmpty() ? null : new InStructs(new StructType(types), fields);
    }

    @Override
    public ColumnDecoder open(ReaderMemory memory) {
        Map<Integer, ColumnDecoder> decoders = new LinkedHashMap<>();
        fields.forEach((place, decoding) -> decoders.put(place, decoding.open(memory)));
        return new Decoder(decoders);
    }

    private record Decoder(Map<Integer, ColumnDecoder> fields) implements ColumnDecoder {
        @Override
        public ColumnData decode(ColumnData stored) {
            List<ColumnData> children = new ArrayList<>(((StructData) stored).children());
            fields.forEach((place, decoder) -> children.set(place, decoder.decode(children.get(place))));
            return new StructData(List.copyOf(children), stored.validity(), stored.offset(), stored.length());
        }

        @Override
        public boolean expands() {
            return fields.values().stream().anyMatch(ColumnDecoder::expands);
        }

        @Override
        public long decodedBytes(ColumnData stored, int row) {
            List<ColumnData> children = ((StructData) stored).children();
            long bytes = 0;
            for (Map.Entry<Integer, ColumnDecoder> field : fields.entrySet()) {
                bytes += field.getValue().decodedBytes(children.get(field.getKey()), row);
            }
            return bytes;
        }

        @Override
        public void close() {
            fields.values().forEach(ColumnDecoder::close);
        }
    }
}
