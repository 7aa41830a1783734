package io.millrace.splits.internal.tables;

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
     * Loads the rows that are deleted from a file. A reader calls this.
     *
     * @param deletions what a snapshot gave for the file
     * @return a test of a row's number within the file
     */
    LongPredicate deletedRows(Deletions deletions);
}
