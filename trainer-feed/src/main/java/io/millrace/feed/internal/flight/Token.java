package io.millrace.feed.internal.flight;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.Metadata;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** The secret that every call must bear. Nothing here puts it into a message. */
public final class Token {
    public static final String VARIABLE = "MILLRACE_TOKEN";

    private static final Metadata.Key<String> HEADER =
            Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);
    private static final int SHORTEST = 16;
    private static final int LONGEST = 4096;

    private final String header;

    private Token(String text, String source) {
        if (text.length() < SHORTEST || text.length() > LONGEST || !text.chars().allMatch(c -> c > ' ' && c < 127)) {
            throw new IllegalArgumentException("The token in " + source + " must be " + SHORTEST + " to " + LONGEST
                    + " ASCII characters without spaces. 'openssl rand -hex 32' makes one.");
        }
        header = "Bearer " + text;
    }

    /** The token in a file or, without one, in this process's environment; null if it has none. */
    public static @Nullable Token find(@Nullable String file) {
        if (file == null) {
            String text = System.getenv(VARIABLE);
            return text == null || text.isEmpty() ? null : new Token(text.strip(), VARIABLE);
        }
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            return new Token(new String(in.readNBytes(2 * LONGEST), UTF_8).strip(), file);
        } catch (IOException e) {
            // Not by its name: that may be the token itself, given by mistake.
            throw new IllegalArgumentException("The token file cannot be read ("
                    + e.getClass().getSimpleName() + "). Every process that serves needs it.");
        }
    }

    void addTo(Metadata headers) {
        headers.put(HEADER, header);
    }

    /** The time that this takes depends only on the length of its first argument, which the caller chose. */
    boolean isIn(Metadata headers) {
        String given = headers.get(HEADER);
        return given != null && MessageDigest.isEqual(given.getBytes(UTF_8), header.getBytes(UTF_8));
    }
}
