package io.millrace.delta.internal;

/** Why a table cannot be read, as the end of a sentence that names the table. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Refusal(String reason) {
        super(reason);
    }
}
