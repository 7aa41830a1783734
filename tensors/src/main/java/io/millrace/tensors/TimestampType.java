package io.millrace.tensors;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * Ticks since 1970-01-01T00:00, in 64 bits.
 *
 * @param resolution the length of a tick
 * @param zone null for a wall-clock time; otherwise the ticks count in UTC, and this is the zone to show them in
 */
public record TimestampType(
        TimeResolution resolution, @Nullable String zone) implements ColumnType {
    public TimestampType {
        requireNonNull(resolution, "resolution");
    }

    @Override
    public String toString() {
        return "timestamp[" + resolution + (zone == null ? "" : ", " + zone) + "]";
    }
}
