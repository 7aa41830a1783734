package io.millrace.serializers.internal.io;

import static java.util.Objects.requireNonNull;

import io.millrace.tensors.internal.layout.BadRowException;

/** What is wrong with some bytes. Whoever knows the file and column turns it into a {@code DatasetException}. */
public final class BadDataException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public BadDataException(String message) {
        super(message);
    }

    /** The same complaint about one row's cell. */
    public BadRowException inRow(int row) {
        return new BadRowException(
                row, "cannot be decoded: " + requireNonNull(getMessage()).replaceFirst("\\.$", ""));
    }

    /** The bytes contradict themselves or the format. */
    public static BadDataException damaged(String finding) {
        return new BadDataException(finding + ". The file is damaged.");
    }
}
