package io.millrace.serializers.internal.schema;

import java.io.Serializable;
import java.util.List;

/**
 * Where a table keeps a column or a struct's field in its files, under a name that survives renaming.
 *
 * @param name what the table calls it
 * @param storedName what the files call it
 * @param fieldId the Parquet field id that identifies it in place of the stored name, or {@link #BY_NAME}
 * @param children the fields of the struct that it is, or that its lists enclose; for a map, the key and the value
 */
public record StoredField(String name, String storedName, int fieldId, List<StoredField> children)
        implements Serializable {
    public static final int BY_NAME = -1;
}
