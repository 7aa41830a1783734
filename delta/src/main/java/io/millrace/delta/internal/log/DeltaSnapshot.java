package io.millrace.delta.internal.log;

import io.millrace.serializers.internal.schema.StoredField;
import io.millrace.splits.internal.discovery.ListedFile;
import io.millrace.splits.internal.tables.TableSnapshot;
import io.millrace.tensors.TensorSchema;
import java.util.List;

/** One version of a Delta table, which keeps nothing of Kernel's alive. */
record DeltaSnapshot(
        long version,
        TensorSchema schema,
        List<String> partitionKeys,
        List<StoredField> storedFields,
        List<ListedFile> files)
        implements TableSnapshot {}
