package io.millrace.tensors.internal.filter;

/** Which of some rows pass a filter, as far as can be told without reading them. */
public enum Verdict {
    /** Certainly none. */
    NONE,
    /** Any number, from none to all. */
    SOME,
    /** Certainly all. */
    ALL
}
