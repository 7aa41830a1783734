package io.millrace.feed.internal.flight;

import io.grpc.MethodDescriptor;
import io.millrace.feed.internal.request.JsonText;
import io.millrace.feed.internal.request.Request;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;

/**
 * The three methods of Flight that are served. A command or a ticket is a JSON object with the protocol's version, and
 * whatever else is said is a JSON object in a message's metadata.
 */
public final class Wire {
    /** Members may be added within a version, since both ends pass over those that they do not know. */
    public static final int VERSION = 1;

    static final String SERVICE = "arrow.flight.protocol.FlightService";
    static final MethodDescriptor<Message, Message> INFO = method("GetFlightInfo", MethodDescriptor.MethodType.UNARY);
    static final MethodDescriptor<Message, Message> GET = method("DoGet", MethodDescriptor.MethodType.SERVER_STREAMING);
    static final MethodDescriptor<Message, Message> EXCHANGE =
            method("DoExchange", MethodDescriptor.MethodType.BIDI_STREAMING);

    /** A position names every file. */
    static final int MOST_REQUEST_BYTES = 32 << 20;

    /** How often a silent peer is asked whether it is there, and how long it has to answer. */
    static final int KEEP_ALIVE_SECONDS = 20;

    private Wire() {}

    private static MethodDescriptor<Message, Message> method(String name, MethodDescriptor.MethodType type) {
        MethodDescriptor.Marshaller<Message> asIs = new MethodDescriptor.Marshaller<>() {
            @Override
            public InputStream stream(Message message) {
                return message.open();
            }

            @Override
            public Message parse(InputStream in) {
                try {
                    return new Message(in.readAllBytes(), null);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
        return MethodDescriptor.newBuilder(asIs, asIs)
                .setType(type)
                .setFullMethodName(SERVICE + "/" + name)
                .build();
    }

    /** The text of a command or a ticket. */
    public static String request(String type, Map<String, ?> members) {
        Map<String, Object> all = new HashMap<>(members);
        all.put("version", VERSION);
        all.put("type", type);
        return JsonText.format(all);
    }

    public static Request parseRequest(String text) {
        Request request;
        try {
            request = JsonText.parse(text);
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "A command or a ticket must be a JSON object, such as {\"version\": " + VERSION + "}.", e);
        }
        if (request.integer("version") != VERSION) {
            throw new IllegalArgumentException("The client speaks version " + request.integer("version")
                    + " of Millrace's protocol, and the server version " + VERSION + ". Upgrade the older one.");
        }
        return request;
    }
}
