package io.millrace.serializers.internal.pages;

import io.millrace.serializers.internal.io.ByteCursor;
import org.apache.parquet.format.Encoding;

/** A decompressed page of either version, cut into its parts. Both kinds of levels are in the hybrid encoding. */
public record DataPage(
        int entries, Encoding encoding, ByteCursor repetition, ByteCursor definition, ByteCursor values) {}
