package io.millrace.tensors.internal.filter;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.FixedBinaryType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TimeType;
import io.millrace.tensors.TimestampType;
import io.millrace.tensors.internal.values.Scalars;

/** The types whose values can be compared with one another. */
enum Family {
    BOOLEAN,
    NUMBER,
    /** Strings and binaries. */
    BYTES,
    /** Dates and timestamps. */
    MOMENT,
    TIME,
    /** Lists, tensors, maps and structs, which have no order, and the type that holds only nulls. */
    NONE;

    static final long NANOS_PER_SECOND = 1_000_000_000L;

    static Family of(ColumnType type) {
        if (type == ScalarType.BOOL) {
            return BOOLEAN;
        } else if (Scalars.isNumber(type)) {
            return NUMBER;
        } else if (type == ScalarType.STRING || type == ScalarType.BINARY || type instanceof FixedBinaryType) {
            return BYTES;
        } else if (type == ScalarType.DATE || type instanceof TimestampType) {
            return MOMENT;
        }
        return type instanceof TimeType ? TIME : NONE;
    }

    /** The nanoseconds in one step of a date, time or timestamp. */
    static long tick(ColumnType type) {
        if (type instanceof TimeType time) {
            return NANOS_PER_SECOND / time.resolution().ticksPerSecond();
        } else if (type instanceof TimestampType timestamp) {
            return NANOS_PER_SECOND / timestamp.resolution().ticksPerSecond();
        }
        return 86_400 * NANOS_PER_SECOND;
    }
}
