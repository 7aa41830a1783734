package io.millrace.tensors;

import java.io.Serializable;

/**
 * The type of a column's values. Every type admits nulls, at every level. {@code toString} gives the name that
 * messages and {@code millrace inspect} use. Later releases may add types, so give a switch over them a default.
 */
public sealed interface ColumnType extends Serializable
        permits ScalarType,
                DecimalType,
                TimeType,
                TimestampType,
                FixedBinaryType,
                ListType,
                MapType,
                StructType,
                TensorType {}
