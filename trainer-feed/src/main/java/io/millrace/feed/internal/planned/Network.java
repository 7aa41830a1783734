package io.millrace.feed.internal.planned;

import io.millrace.feed.internal.flight.Tls;
import io.millrace.feed.internal.flight.Token;
import io.millrace.feed.internal.request.Request;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a job's subtasks find their coordinator, and where they listen. It holds no secret, only where to find them.
 *
 * @param host the coordinator's, as others know it
 * @param port the coordinator's
 * @param dataHost what the subtasks listen on, under the coordinator's name; null if each takes its own address
 * @param dataPorts the range that they take their ports from
 * @param needsToken whether the coordinator has one
 * @param tokenFile where it is, unless it is in the environment
 * @param tls null for none
 */
public record Network(
        String host,
        int port,
        @Nullable String dataHost,
        String dataPorts,
        boolean needsToken,
        @Nullable String tokenFile,
        @Nullable Tls tls)
        implements Serializable {
    Network at(int actualPort) {
        return new Network(host, actualPort, dataHost, dataPorts, needsToken, tokenFile, tls);
    }

    /** The token, as this process has it. */
    @Nullable
    Token token() {
        Token token = needsToken ? Token.find(tokenFile) : null;
        if (needsToken && token == null) {
            throw new IllegalArgumentException(
                    "The server has a token, and a TaskManager has none. Set " + Token.VARIABLE + " there too.");
        }
        return token;
    }

    Request format() {
        Map<String, Object> members =
                new HashMap<>(Map.of("host", host, "port", port, "data_ports", dataPorts, "needs_token", needsToken));
        if (dataHost != null) {
            members.put("data_host", dataHost);
        }
        if (tokenFile != null) {
            members.put("token_file", tokenFile);
        }
        if (tls != null) {
            members.put("tls", List.of(tls.certificate(), tls.key()));
        }
        return new Request(members);
    }

    static Network parse(Request given) {
        List<String> tls = given.list("tls", String.class);
        return new Network(
                given.text("host"),
                given.integer("port"),
                given.has("data_host") ? given.text("data_host") : null,
                given.text("data_ports"),
                given.flag("needs_token"),
                given.has("token_file") ? given.text("token_file") : null,
                tls.isEmpty() ? null : new Tls(tls.get(0), tls.get(1)));
    }
}
