package io.millrace.feed.internal.flight;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import io.grpc.Drainable;
import io.grpc.KnownLength;
import io.millrace.feed.internal.frames.Frame;
import io.millrace.feed.internal.frames.FrameSchema;
import io.millrace.feed.internal.request.JsonText;
import io.millrace.feed.internal.request.Request;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.internal.text.Sizes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.flight.impl.Flight;
import org.jspecify.annotations.Nullable;

/**
 * One of Flight's messages, serialized but for the body of a frame. That is copied once, from the batches' own arrays
 * into the transport's buffers.
 */
public record Message(byte[] head, @Nullable Frame frame) {
    private static final int ALIGNMENT = 64;

    /** Says something, without data. */
    public static Message note(Map<String, ?> members) {
        return of(Flight.FlightData.newBuilder().setAppMetadata(ByteString.copyFromUtf8(JsonText.format(members))));
    }

    /** Opens an exchange. */
    static Message command(String request) {
        return of(Flight.FlightData.newBuilder().setFlightDescriptor(descriptor(request)));
    }

    private static Flight.FlightDescriptor.Builder descriptor(String request) {
        return Flight.FlightDescriptor.newBuilder()
                .setType(Flight.FlightDescriptor.DescriptorType.CMD)
                .setCmd(ByteString.copyFromUtf8(request));
    }

    public static Message schema(TensorSchema schema, Set<String> padded) {
        return of(
                Flight.FlightData.newBuilder().setDataHeader(ByteString.copyFrom(FrameSchema.header(schema, padded))));
    }

    private static Message of(Flight.FlightData.Builder data) {
        return new Message(data.build().toByteArray(), null);
    }

    /** Tells a plain client where to read: with one ticket at each location or, if there is none, at this server. */
    public static Message info(Request asked, byte[] schemaMessage, String ticket, List<String> locations) {
        Flight.FlightEndpoint here = Flight.FlightEndpoint.newBuilder()
                .setTicket(Flight.Ticket.newBuilder().setTicket(ByteString.copyFromUtf8(ticket)))
                .build();
        Flight.FlightInfo.Builder info = Flight.FlightInfo.newBuilder()
                .setSchema(ByteString.copyFrom(schemaMessage))
                .setFlightDescriptor(descriptor(JsonText.format(asked.members())))
                .setTotalRecords(-1)
                .setTotalBytes(-1);
        for (String uri : locations) {
            info.addEndpoint(
                    here.toBuilder().addLocation(Flight.Location.newBuilder().setUri(uri)));
        }
        return new Message(
                (locations.isEmpty() ? info.addEndpoint(here) : info).build().toByteArray(), null);
    }

    /** A frame, whose metadata has these members and the rows of each batch. */
    public static Message of(Frame frame, Map<String, ?> members) throws IOException {
        if (frame.size() > Integer.MAX_VALUE - (1 << 20)) {
            throw new IllegalArgumentException("A batch of " + Sizes.format(frame.size())
                    + " is more than the 2 GB that a message of gRPC can hold. Lower the batch size.");
        }
        Map<String, Object> all = new HashMap<>(members);
        all.put("rows", frame.rows());
        // A client views the body where it lies in the message, so spaces after the JSON align it.
        String text = JsonText.format(all);
        byte[] head = head(frame, text);
        while (head.length % ALIGNMENT != 0) {
            text += " ".repeat(ALIGNMENT - head.length % ALIGNMENT);
            head = head(frame, text);
        }
        return new Message(head, frame);
    }

    private static byte[] head(Frame frame, String metadata) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CodedOutputStream out = CodedOutputStream.newInstance(bytes);
        out.writeByteArray(Flight.FlightData.DATA_HEADER_FIELD_NUMBER, frame.header());
        out.writeString(Flight.FlightData.APP_METADATA_FIELD_NUMBER, metadata);
        out.writeTag(Flight.FlightData.DATA_BODY_FIELD_NUMBER, WireFormat.WIRETYPE_LENGTH_DELIMITED);
        out.writeUInt64NoTag(frame.bodySize());
        out.flush();
        return bytes.toByteArray();
    }

    /** What a message that was received says in its metadata. */
    Request readNote() throws IOException {
        return JsonText.parse(Flight.FlightData.parseFrom(head).getAppMetadata().toStringUtf8());
    }

    InputStream open() {
        return new Drained(this);
    }

    /** gRPC takes a message as a stream, and lets one that knows its length write itself. */
    private static final class Drained extends InputStream implements Drainable, KnownLength {
        private final Message message;
        private int left;

        Drained(Message message) {
            this.message = message;
            Frame frame = message.frame();
            left = Math.toIntExact(message.head().length + (frame == null ? 0 : frame.bodySize()));
        }

        @Override
        public int available() {
            return left;
        }

        @Override
        public int drainTo(OutputStream target) throws IOException {
            target.write(message.head());
            Frame frame = message.frame();
            if (frame != null) {
                frame.writeBodyTo(target::write);
            }
            int written = left;
            left = 0;
            return written;
        }

        @Override
        public int read() throws IOException {
            throw new IOException("A message can only be drained.");
        }

        @Override
        public int read(byte[] target, int from, int length) throws IOException {
            return read();
        }
    }
}
