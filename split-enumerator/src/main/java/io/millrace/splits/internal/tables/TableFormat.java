package io.millrace.splits.internal.tables;

import java.util.Collection;
import java.util.function.LongPredicate;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A table format whose log says which files are live. An optional module provides it, through {@link
 * java.util.ServiceLoader}. Whatever it cannot honour is a {@code DatasetException} that names the table and the cause.
 */
public interface TableFormat {
    /** The name of the folder that marks a table of this format, such as {@code _delta_log}. */
    String marker();

    /** The table at a version, or at its latest. */
    TableSnapshot open(Path root, @Nullable Long version);

    /**
     * The files that the commits after a version appended. Keep one instance for each table that is followed: it
     * remembers where it stopped, which makes the next call cheap and lets it notice a log that was replaced.
     *
     * @param upTo the last commit to cover, all of which are covered or refused. Without it, the answer is a stretch of
     *     bounded length towards the latest, which ends before a commit that cannot be followed. That commit is refused
     *     once it is the first
     * @param columns those that the job returns or tests, a struct's field as {@code a.b}, so that a change to any other
     *     passes; null for all
     */
    TableAppends appends(Path root, long after, @Nullable Long upTo, @Nullable Collection<String> columns);

    /**
     * What tells a table from one that was made in its place. It is the same at every version that can be followed,
     * and is taken from the nearest if the log does not have this one.
     */
    String tableId(Path root, long version);

    /** The table without its files, at a version or, as for {@link #tableId}, at the nearest. */
    TableSnapshot describe(Path root, long version);

    /**
     * Loads the rows that are deleted from a file. A reader calls this.
     *
     * @param deletions what a snapshot gave for the file
     * @return a test of a row's number within the file
     */
    LongPredicate deletedRows(Deletions deletions);
}
