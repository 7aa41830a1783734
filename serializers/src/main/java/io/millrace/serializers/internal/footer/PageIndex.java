package io.millrace.serializers.internal.footer;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ByteCursor;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.serializers.internal.io.Thrift;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the two halves of a chunk's page index. An index only saves work, so one that makes no sense counts as none. The
 * field numbers are those of parquet.thrift.
 */
public final class PageIndex {
    private static final int LONGEST_INDEX = 4 << 20;

    private PageIndex() {}

    public static @Nullable PageLocations locations(InputFile file, ChunkInfo chunk, long rows) {
        List<long[]> pages = new ArrayList<>();
        boolean parsed = parse(file, chunk.offsetIndex(), (input, field) -> {
            for (int left = field == 1 ? Thrift.list(input) : 0; left > 0; left--) {
                pages.add(pageLocation(input));
            }
            return field == 1;
        });
        if (!parsed || pages.isEmpty()) {
            return null;
        }
        long[] positions = new long[pages.size() + 1];
        long[] firstRows = new long[pages.size() + 1];
        positions[0] = chunk.start();
        for (int i = 0; i < pages.size(); i++) {
            long position = pages.get(i)[0];
            long size = pages.get(i)[1];
            long row = pages.get(i)[2];
            if (position < positions[i]
                    || position > chunk.start() + chunk.length() - size
                    || (i == 0 ? row != 0 : row <= firstRows[i - 1])
                    || row >= rows) {
                return null;
            }
            positions[i] = position;
            positions[i + 1] = position + size;
            firstRows[i] = row;
        }
        firstRows[pages.size()] = rows;
        return new PageLocations(positions, firstRows);
    }

    /** A page's position, stored size and first row. */
    private static long[] pageLocation(ByteCursor input) {
        long[] fields = new long[3];
        Thrift.struct(input, (field, kind) -> {
            boolean known = field >= 1 && field <= fields.length && (kind == Thrift.I64 || kind == Thrift.I32);
            if (known) {
                fields[field - 1] = input.readZigZag();
            }
            return known;
        });
        if (fields[0] <= 0 || fields[1] <= 0) {
            throw BadDataException.damaged("a page has no place");
        }
        return fields;
    }

    /** The statistics of each page. */
    public static @Nullable List<ValueStatistics> statistics(InputFile file, ChunkInfo chunk, PageLocations locations) {
        int pages = locations.pages();
        boolean[] onlyNulls = new boolean[pages];
        byte[][] mins = new byte[pages][];
        byte[][] maxes = new byte[pages][];
        long[] nulls = new long[pages];
        Arrays.fill(nulls, ValueStatistics.UNKNOWN);
        long[] nans = nulls.clone();
        boolean parsed = parse(file, chunk.columnIndex(), (input, field) -> {
            IntConsumer element = switch (field) {
                case 1 -> page -> onlyNulls[page] = input.readByte() == Thrift.TRUE;
                case 2 -> page -> mins[page] = Thrift.binary(input);
                case 3 -> page -> maxes[page] = Thrift.binary(input);
                case 5 -> page -> nulls[page] = input.readZigZag();
                case 8 -> page -> nans[page] = input.readZigZag();
                default -> null;
            };
            if (element == null) {
                return false;
            } else if (Thrift.list(input) != pages) {
                throw BadDataException.damaged("the halves of a page index disagree");
            }
            IntStream.range(0, pages).forEach(element);
            return true;
        });
        // Some writers mark a page that merely lacks statistics as one of nulls, so only the count is believed.
        return !parsed
                ? null
                : IntStream.range(0, pages)
                        .mapToObj(i -> onlyNulls[i]
                                ? new ValueStatistics(
                                        null,
                                        null,
                                        nulls[i] == locations.rowsOf(i) ? nulls[i] : ValueStatistics.UNKNOWN,
                                        nans[i])
                                : new ValueStatistics(mins[i], maxes[i], nulls[i], nans[i]))
                        .toList();
    }

    /** Offers each field that is a list. */
    private static boolean parse(
            InputFile file, ChunkInfo.@Nullable Extent extent, BiPredicate<ByteCursor, Integer> lists) {
        if (extent == null || extent.length() > LONGEST_INDEX) {
            return false;
        }
        byte[] bytes = new byte[extent.length()];
        file.read(extent.start(), bytes, 0, bytes.length);
        ByteCursor input = new ByteCursor(bytes, 0, bytes.length);
        try {
            Thrift.struct(input, (field, kind) -> kind == Thrift.LIST && lists.test(input, field));
            return true;
        } catch (BadDataException e) {
            return false;
        }
    }
}
