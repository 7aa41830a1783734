package io.millrace.serializers.internal.shapes;

import com.google.flatbuffers.FlatBufferBuilder;
import io.millrace.serializers.internal.decoding.Decoding;
import io.millrace.tensors.ColumnType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FixedSizeList;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;

/** Writes Arrow schemas as footers hold them, valid or not. */
final class ArrowSchemas {
    static final Spec INT = new Spec("item", Type.Int, 0, List.of(), List.of());
    static final Spec TEXT = new Spec("item", Type.Utf8, 0, List.of(), List.of());

    /** The metadata is keys and values in turn. */
    record Spec(String name, byte type, int size, List<String> metadata, List<Spec> children) {
        Spec named(String newName) {
            return new Spec(newName, type, size, metadata, children);
        }

        Spec as(String extension, String json) {
            List<String> entries = List.of("ARROW:extension:metadata", json, "ARROW:extension:name", extension);
            return new Spec(name, type, size, entries, children);
        }
    }

    private ArrowSchemas() {}

    static Spec fixed(int size, Spec element) {
        return new Spec("item", Type.FixedSizeList, size, List.of(), List.of(element));
    }

    static Spec nested(byte type, Spec... children) {
        return new Spec("item", type, 0, List.of(), List.of(children));
    }

    static Spec list(Spec element) {
        return nested(Type.List, element);
    }

    static Spec struct(Spec... fields) {
        return nested(Type.Struct_, fields);
    }

    static Spec tensor(int size, Spec element, String json) {
        return fixed(size, element).as("arrow.fixed_shape_tensor", json);
    }

    static Spec variable(int rank, String json) {
        return struct(list(INT).named("data"), fixed(rank, INT).named("shape")).as("arrow.variable_shape_tensor", json);
    }

    /** The decoding of a file's only column. */
    static Decoding find(Spec column, ColumnType stored) {
        return StoredShapes.parse(encode(column.named("c"))).find(List.of("c"), stored);
    }

    static String encode(Spec... columns) {
        FlatBufferBuilder builder = new FlatBufferBuilder();
        return finish(
                builder, Stream.of(columns).mapToInt(c -> write(builder, c)).toArray());
    }

    static String finish(FlatBufferBuilder builder, int... columns) {
        int fields = Schema.createFieldsVector(builder, columns);
        int schema = Schema.createSchema(builder, (short) 0, fields, 0, 0);
        builder.finish(Message.createMessage(builder, (short) 4, MessageHeader.Schema, schema, 0, 0));
        byte[] message = builder.sizedByteArray();
        ByteBuffer framed = ByteBuffer.allocate(8 + message.length).order(ByteOrder.LITTLE_ENDIAN);
        return Base64.getEncoder()
                .encodeToString(
                        framed.putInt(-1).putInt(message.length).put(message).array());
    }

    static int write(FlatBufferBuilder builder, Spec spec) {
        return write(
                builder,
                spec,
                spec.children().stream().mapToInt(c -> write(builder, c)).toArray());
    }

    /** With children that are already written, and may be shared. */
    static int write(FlatBufferBuilder builder, Spec spec, int[] children) {
        int[] entries = new int[spec.metadata().size() / 2];
        for (int i = 0; i < entries.length; i++) {
            int key = builder.createString(spec.metadata().get(2 * i));
            int value = builder.createString(spec.metadata().get(2 * i + 1));
            entries[i] = KeyValue.createKeyValue(builder, key, value);
        }
        int name = builder.createString(spec.name());
        int type = FixedSizeList.createFixedSizeList(builder, spec.size());
        int childVector = Field.createChildrenVector(builder, children);
        int metadata = Field.createCustomMetadataVector(builder, entries);
        return Field.createField(builder, name, true, spec.type(), type, 0, childVector, metadata);
    }
}
