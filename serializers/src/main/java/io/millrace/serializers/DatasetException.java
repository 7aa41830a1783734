package io.millrace.serializers;

/** A dataset cannot be read as asked. The message names the file, the column and the cause, and is fit to show. */
public final class DatasetException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public DatasetException(String message) {
        super(message);
    }

    public DatasetException(String message, Throwable cause) {
        super(message, cause);
    }
}
