package io.millrace.serializers.internal.footer;

import org.jspecify.annotations.Nullable;

/**
 * What a writer says of the values of a chunk or a page, as far as it can be trusted.
 *
 * @param min a lower bound, encoded as a plain value; null, along with the other, if unknown
 * @param max an upper bound
 * @param nulls the entries without a value, or {@link #UNKNOWN}
 * @param nans the values that are NaN, or {@link #UNKNOWN}
 */
public record ValueStatistics(byte @Nullable [] min, byte @Nullable [] max, long nulls, long nans) {
    public static final long UNKNOWN = -1;
    public static final ValueStatistics NONE = new ValueStatistics(null, null, UNKNOWN, UNKNOWN);
}
