package io.millrace.serializers.internal.io;

/** A reader's word that it is about to read some bytes. It is only a hint. Closing it frees what was fetched for it. */
public interface Expectation extends AutoCloseable {
    Expectation NONE = () -> {};

    /** Waits for its scouts, after which the caller may use what they have used.  */
    default void awaitScouts() {}

    /** Whether reading it would no longer wait for the store. */
    default boolean hasArrived() {
        return true;
    }

    /** Whether all of it has been asked for, so that the store could begin on what follows. */
    default boolean isUnderWay() {
        return true;
    }

    /** If the front of a range is on its way, waits until any request of this reader ends, and returns true. */
    default boolean awaitNews() {
        return false;
    }

    @Override
    void close();
}
