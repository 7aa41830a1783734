package io.millrace.serializers.internal.io;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes credentials out of what is shown: a URI's password, and parameters such as a signature or a token. */
public final class Secrets {
    private static final String MASK = "***";
    /** An AWS secret may hold slashes, so only a port tells a password from a path with an at sign. */
    private static final Pattern PASSWORD = Pattern.compile("(\\w://[^/:@\\s]*:)(?!\\d*/[^@\\s]*@)([^@\\s]+)(?=@)");

    private static final Pattern PARAMETER = Pattern.compile(
            "(?i)((?:[?&;]|%3F)(?:sig|key|delegation|[\\w.-]{0,40}(?:signature|token|secret|password|credential"
                    + "|(?:access|account|secret|api)[._-]?key(?:id)?))=)([^&;\\s'\"]+)");
    private static final Pattern HEADER =
            Pattern.compile("(?i)(\\b(?:authorization|x-amz-security-token): ?)([^\\r\\n]+)");
    private static final List<Pattern> PATTERNS = List.of(PASSWORD, PARAMETER, HEADER);
    /** A shorter secret is masked only in its place, since it may also be a part of any word. */
    private static final int LEAST_LITERAL = 6;
    /** Causes may form a cycle. */
    private static final int MOST_CAUSES = 16;

    private Secrets() {}

    public static String mask(String text) {
        String masked = text;
        for (Pattern pattern : PATTERNS) {
            masked = pattern.matcher(masked).replaceAll("$1" + MASK);
        }
        return masked;
    }

    /** Also masks the secrets of a location wherever the text repeats them. */
    public static String mask(String text, String location) {
        String masked = text;
        for (Pattern pattern : PATTERNS) {
            for (Matcher found = pattern.matcher(location); found.find(); ) {
                masked = found.group(2).length() < LEAST_LITERAL ? masked : masked.replace(found.group(2), MASK);
            }
        }
        return mask(masked);
    }

    /** The failure itself if it shows no secret, and otherwise a copy of it and its causes with the same stack traces. */
    public static Throwable masked(Throwable failure, String location) {
        return masked(failure, location, MOST_CAUSES);
    }

    private static Throwable masked(Throwable failure, String location, int depth) {
        Throwable cause = failure.getCause();
        Throwable safeCause = cause == null || depth == 0 ? null : masked(cause, location, depth - 1);
        String text = failure.toString();
        String safeText = mask(text, location);
        if (Objects.equals(safeCause, cause) && safeText.equals(text) && failure.getSuppressed().length == 0) {
            return failure;
        }
        Throwable copy = failure instanceof FileNotFoundException || failure instanceof NoSuchFileException
                ? new FileNotFoundException(safeText)
                : new IOException(safeText);
        copy.initCause(safeCause).setStackTrace(failure.getStackTrace());
        for (int i = 0; depth > 0 && i < failure.getSuppressed().length; i++) {
            copy.addSuppressed(masked(failure.getSuppressed()[i], location, depth / 2));
        }
        return copy;
    }
}
