package io.millrace.serializers.internal.binding;

import io.millrace.serializers.internal.schema.StoredField;
import io.millrace.tensors.Filter;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a job takes from any file.
 *
 * @param columns those that it returns
 * @param filter which rows it keeps; null for all
 * @param tested the filter's columns, which need not be returned
 * @param usesStatistics whether row groups and pages that cannot match are passed over
 * @param storedFields where a table's files keep its columns, if not under their own names
 */
public record RowSpec(
        List<ColumnSpec> columns,
        @Nullable Filter filter,
        List<ColumnSpec> tested,
        boolean usesStatistics,
        List<StoredField> storedFields)
        implements Serializable {}
