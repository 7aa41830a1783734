package io.millrace.serializers.internal.footer;

import java.util.Arrays;

/**
 * A chunk's offset index.
 *
 * @param positions where in the file each data page begins, and then where the last ends
 * @param firstRows the row with which each begins, and then the rows of the row group
 */
public record PageLocations(long[] positions, long[] firstRows) {
    public int pages() {
        return positions.length - 1;
    }

    /** The page that holds a row. */
    public int pageOf(long row) {
        int index = Arrays.binarySearch(firstRows, row);
        return index >= 0 ? index : -index - 2;
    }

    public long rowsOf(int page) {
        return firstRows[page + 1] - firstRows[page];
    }
}
