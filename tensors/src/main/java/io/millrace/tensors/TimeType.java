package io.millrace.tensors;

import static java.util.Objects.requireNonNull;

/** A time of day, as ticks since midnight: 32 bits for seconds and milliseconds, else 64. */
public record TimeType(TimeResolution resolution) implements ColumnType {
    public TimeType {
        requireNonNull(resolution, "resolution");
    }

    @Override
    public String toString() {
        return "time[" + resolution + "]";
    }
}
