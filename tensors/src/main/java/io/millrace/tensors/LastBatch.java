package io.millrace.tensors;

/** What becomes of the rows left over at the end of an epoch, which are too few for a whole batch. */
public enum LastBatch {
    /** They make a short batch. */
    KEEP,
    /** They are left out, and counted. */
    DROP,
    /** They are repeated to fill the batch. Every batch gains the column {@link #PADDING_COLUMN}. */
    PAD;

    /** The boolean column that is true for the rows that {@link #PAD} adds. */
    public static final String PADDING_COLUMN = "_padding";
}
