package io.millrace.tensors;

import java.util.Locale;

/** The types that take no parameter. Later releases may add some. */
public enum ScalarType implements ColumnType {
    /** A column that holds nothing but nulls. */
    NULL,
    BOOL,
    INT8,
    INT16,
    INT32,
    INT64,
    UINT8,
    UINT16,
    UINT32,
    UINT64,
    FLOAT16,
    FLOAT32,
    FLOAT64,
    /** UTF-8 text. */
    STRING,
    BINARY,
    /** Days since 1970-01-01, in 32 bits. */
    DATE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
