package io.millrace.serializers.internal.footer;

/**
 * Where a footer lists its row groups. What lies around that list, the schema above all, is the footer's frame.
 *
 * @param length the bytes of the footer
 * @param listStart where in it the list begins
 * @param listEnd where the list ends
 * @param checksum of the frame; with the file's length and each row group's, it tells a replaced file from a copied one
 */
public record FooterLayout(int length, int listStart, int listEnd, int checksum) {}
