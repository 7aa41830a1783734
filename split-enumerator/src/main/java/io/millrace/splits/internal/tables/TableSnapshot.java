package io.millrace.splits.internal.tables;

import io.millrace.serializers.internal.schema.StoredField;
import io.millrace.splits.internal.discovery.ListedFile;
import io.millrace.tensors.TensorSchema;
import java.util.List;

/** One version of a table. */
public interface TableSnapshot {
    long version();

    /** The columns by the table's names, partition keys among them. */
    TensorSchema schema();

    List<String> partitionKeys();

    /** Where the files keep each column, or nothing if they use the table's own names. */
    List<StoredField> storedFields();

    /** The live files, sorted by path, with their partition values under the names of {@link #partitionKeys}. */
    List<ListedFile> files();
}
