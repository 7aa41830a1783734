package io.millrace.serializers.internal.io;

/** What is wrong with some bytes. Whoever knows the file and column turns it into a {@code DatasetException}. */
public final class BadDataException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public BadDataException(String message) {
        super(message);
    }

    /** The bytes contradict themselves or the format. */
    public static BadDataException damaged(String finding) {
        return new BadDataException(finding + ". The file is damaged.");
    }
}
