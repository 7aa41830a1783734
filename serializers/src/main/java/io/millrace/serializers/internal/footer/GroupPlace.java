package io.millrace.serializers.internal.footer;

/**
 * Where a row group stands, so that a reader need not fetch what the footer says of the others.
 *
 * @param firstRow the number of its first row within the file
 * @param start where its metadata begins in the footer
 * @param length the bytes of that
 * @param checksum of those bytes
 */
public record GroupPlace(long firstRow, int start, int length, int checksum) {}
