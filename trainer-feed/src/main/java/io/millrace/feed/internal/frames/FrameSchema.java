package io.millrace.feed.internal.frames;

import com.google.flatbuffers.FlatBufferBuilder;
import io.millrace.arrow.internal.FieldWriter;
import io.millrace.tensors.TensorSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/**
 * The Arrow schema of frames: the bridge's, with two keys that tell Python the form of a column. They are needed because
 * pyarrow does not show the parameters of every tensor extension, and because a type cannot say that each batch is dense.
 */
public final class FrameSchema {
    private static final String TENSOR_KEY = "millrace:tensor";
    private static final String PADDED_KEY = "millrace:padded";

    private FrameSchema() {}

    /** The fields, where {@code padded} names the columns whose rows have one shape within each batch. */
    public static List<Field> fields(TensorSchema schema, Set<String> padded) {
        return schema.fields().stream()
                .map(field -> marked(FieldWriter.field(field.name(), field.type()), padded.contains(field.name())))
                .toList();
    }

    /** The schema as an encapsulated IPC message. It avoids arrow-vector's {@code Schema}, which is slow to load. */
    public static byte[] message(TensorSchema schema, Set<String> padded) {
        return Frame.encapsulate(header(schema, padded));
    }

    /** The message's flatbuffer alone. */
    public static byte[] header(TensorSchema schema, Set<String> padded) {
        FlatBufferBuilder out = new FlatBufferBuilder();
        int[] fields = fields(schema, padded).stream()
                .mapToInt(field -> field.getField(out))
                .toArray();
        int header = Schema.createSchema(out, Endianness.Little, Schema.createFieldsVector(out, fields), 0, 0);
        out.finish(Message.createMessage(out, MetadataVersion.V5, MessageHeader.Schema, header, 0, 0));
        return out.sizedByteArray();
    }

    private static Field marked(Field field, boolean padded) {
        Map<String, String> keys = new HashMap<>(field.getMetadata());
        String tensor = keys.get("ARROW:extension:metadata");
        if (tensor != null) {
            keys.put(TENSOR_KEY, tensor);
        }
        if (padded) {
            keys.put(PADDED_KEY, "true");
        }
        return new Field(
                field.getName(),
                new FieldType(field.isNullable(), field.getType(), null, keys),
                field.getChildren().stream().map(child -> marked(child, false)).toList());
    }
}
