package io.millrace.serializers.internal.io;

import static java.util.Objects.requireNonNull;

import io.millrace.serializers.DatasetException;
import io.millrace.tensors.internal.layout.BadRowException;

/** What is wrong with some bytes. Whoever knows the file and column turns it into a {@code DatasetException}. */
public final class BadDataException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** What decides whether a file may be passed over. */
    public enum Kind {
        /** The file never was Parquet. */
        FOREIGN,
        /** The bytes contradict themselves or the format. */
        DAMAGED,
        /** The file may be sound: it passes a limit, needs a feature, or could not be reached. */
        OTHER
    }

    private final Kind kind;

    public BadDataException(String message) {
        this(message, Kind.OTHER);
    }

    public BadDataException(String message, Kind kind) {
        super(message);
        this.kind = kind;
    }

    public static BadDataException damaged(String finding) {
        return new BadDataException(finding + ". The file is damaged.", Kind.DAMAGED);
    }

    public static Kind kindOf(DatasetException failure) {
        return failure.getCause() instanceof BadDataException cause ? cause.kind : Kind.OTHER;
    }

    /** The same complaint about one row's cell. */
    public BadRowException inRow(int row) {
        return new BadRowException(
                row, "cannot be decoded: " + requireNonNull(getMessage()).replaceFirst("\\.$", ""));
    }
}
