package io.millrace.serializers.internal.binding;

/** A file holds a column as a type that cannot become the job's. Whoever knows where that came from adds advice. */
public final class MisfitException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    MisfitException(String message) {
        super(message);
    }
}
