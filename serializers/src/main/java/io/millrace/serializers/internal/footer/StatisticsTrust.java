package io.millrace.serializers.internal.footer;

import io.millrace.serializers.internal.schema.Node;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.internal.values.Scalars;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;

/** Which of a file's statistics mean what they seem to. A wrong bound would lose rows in silence, so doubt drops it. */
final class StatisticsTrust {
    /** Longer bounds are of images or documents, which nobody compares. */
    private static final int LONGEST_BOUND = 1024;

    /** These sorted byte-array decimals wrongly (PARQUET-1655), or missed nulls in dictionary arrays (ARROW-12513). */
    private static final Pattern EARLY_ARROW = Pattern.compile("parquet-cpp(-arrow version [0-5]\\.| version )");

    private final List<ColumnOrder> orders;
    private final boolean earlyArrow;
    private final boolean fastparquet;
    private final boolean polars;

    StatisticsTrust(FileMetaData metadata) {
        orders = metadata.isSetColumn_orders() ? metadata.getColumn_orders() : List.of();
        String writer = Objects.requireNonNullElse(metadata.getCreated_by(), "");
        earlyArrow = EARLY_ARROW.matcher(writer).lookingAt();
        fastparquet = writer.startsWith("fastparquet");
        polars = writer.startsWith("Polars");
    }

    /** Whether {@code min_value}, {@code max_value} and the column index are in the order of the leaf's type. */
    boolean isOrdered(Node.Leaf leaf) {
        if (leaf.index() >= orders.size()) {
            return isSignedNumber(leaf);
        }
        ColumnOrder order = orders.get(leaf.index());
        return (order.isSetTYPE_ORDER() || order.isSetIEEE_754_TOTAL_ORDER())
                && leaf.sorted()
                && !(earlyArrow && leaf.type() instanceof DecimalType);
    }

    ValueStatistics of(Node.Leaf leaf, ColumnMetaData chunk) {
        Statistics stored = chunk.getStatistics();
        // fastparquet takes the bounds of a categorical column in the order of its categories.
        if (stored == null
                || (fastparquet
                        && (chunk.isSetDictionary_page_offset()
                                || chunk.getEncodings().stream()
                                        .anyMatch(encoding -> encoding.name().endsWith("DICTIONARY"))))) {
            return ValueStatistics.NONE;
        }
        byte[] min = null;
        byte[] max = null;
        if (stored.isSetMin_value() && stored.isSetMax_value() && isOrdered(leaf)) {
            min = stored.getMin_value();
            max = stored.getMax_value();
        } else if (stored.isSetMin() && stored.isSetMax() && isSignedNumber(leaf)) {
            // The old fields were compared as signed values, whatever the type.
            min = stored.getMin();
            max = stored.getMax();
        }
        // Polars has merged its pages' bounds of byte arrays wrongly, and its files do not say which version wrote
        // them.
        boolean bounded = min != null
                && max != null
                && Math.max(min.length, max.length) <= LONGEST_BOUND
                && !(polars && holdsBytes(leaf));
        boolean nullsAreKnown = stored.isSetNull_count()
                && !earlyArrow
                && !(stored.getNull_count() >= chunk.getNum_values() && (stored.isSetMax_value() || stored.isSetMax()));
        return new ValueStatistics(
                bounded ? min : null,
                bounded ? max : null,
                nullsAreKnown ? stored.getNull_count() : ValueStatistics.UNKNOWN,
                stored.isSetNan_count() ? stored.getNan_count() : ValueStatistics.UNKNOWN);
    }

    private static boolean isSignedNumber(Node.Leaf leaf) {
        return leaf.sorted() && !holdsBytes(leaf) && !Scalars.isUnsigned(leaf.type());
    }

    private static boolean holdsBytes(Node.Leaf leaf) {
        return leaf.physical() == Type.BYTE_ARRAY || leaf.physical() == Type.FIXED_LEN_BYTE_ARRAY;
    }
}
