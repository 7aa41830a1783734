package io.millrace.tensors.internal.values;

import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.layout.StructData;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Compares rows by their bytes, however they are sliced. */
public final class Equality {
    private Equality() {}

    /** Whether two columns of one type hold the same values. */
    public static boolean equal(ColumnData a, ColumnData b) {
        if (a.length() != b.length()) {
            return false;
        }
        for (int row = 0; row < a.length(); row++) {
            if (!equal(a, b, row)) {
                return false;
            }
        }
        return true;
    }

    private static boolean equal(ColumnData a, ColumnData b, int row) {
        if (a.isNull(row) || b.isNull(row)) {
            return a.isNull(row) == b.isNull(row);
        } else if (a instanceof FixedData x && b instanceof FixedData y) {
            return Arrays.equals(
                    x.values(), x.position(row), x.position(row + 1), y.values(), y.position(row), y.position(row + 1));
        } else if (a instanceof BytesData x && b instanceof BytesData y) {
            return Arrays.equals(
                    x.values(), x.start(row), x.start(row + 1), y.values(), y.start(row), y.start(row + 1));
        } else if (a instanceof StructData x && b instanceof StructData y) {
            return IntStream.range(0, x.children().size())
                    .allMatch(i -> equal(x.children().get(i), y.children().get(i), row));
        }
        return equal(Layouts.elements(a, row), Layouts.elements(b, row));
    }

    /** A hash that equal columns share, and that is the same in every JVM. */
    public static int hash(ColumnData data) {
        int hash = data.length();
        for (int row = 0; row < data.length(); row++) {
            hash = 31 * hash + (data.isNull(row) ? 0 : hash(data, row));
        }
        return hash;
    }

    private static int hash(ColumnData data, int row) {
        if (data instanceof FixedData fixed) {
            return ByteBuffer.wrap(fixed.values(), fixed.position(row), fixed.width())
                    .hashCode();
        } else if (data instanceof BytesData bytes) {
            return ByteBuffer.wrap(bytes.values(), bytes.start(row), bytes.start(row + 1) - bytes.start(row))
                    .hashCode();
        } else if (data instanceof StructData struct) {
            return struct.children().stream()
                    .mapToInt(child -> hash(child.slice(row, 1)))
                    .reduce(1, (a, b) -> 31 * a + b);
        }
        return hash(Layouts.elements(data, row));
    }
}
