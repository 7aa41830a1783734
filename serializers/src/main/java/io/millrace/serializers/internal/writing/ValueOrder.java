package io.millrace.serializers.internal.writing;

import io.millrace.tensors.DecimalType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.values.Scalars;
import java.util.Arrays;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** How Parquet orders a leaf's values, and the least and greatest of a page in that order. */
final class ValueOrder {
    /** Two values as statistics hold them. Where they are not exact, they are short and lie outside the true ones. */
    record Range(byte[] min, byte[] max, boolean minExact, boolean maxExact) {}

    private static final int LONGEST_BOUND = 64;

    private final Leaf leaf;
    private final int width;
    private final boolean isFloat;
    private final boolean isNumber;
    private final boolean isUnsigned;

    ValueOrder(Leaf leaf) {
        this.leaf = leaf;
        width = leaf.width();
        isFloat = Scalars.isFloat(leaf.type());
        isNumber = isFloat || (leaf.physical() != Type.BYTE_ARRAY && leaf.physical() != Type.FIXED_LEN_BYTE_ARRAY);
        isUnsigned = Scalars.isUnsigned(leaf.type());
    }

    /** Of a page that has values. Null if it holds a NaN, whose place readers disagree on, or has no short bounds. */
    @Nullable
    Range of(Page page) {
        return isNumber ? ofNumbers(page.values(), page.length()) : ofBytes(page.values(), page.length());
    }

    /** Of a page of floats. */
    int countNaNs(Page page) {
        int count = 0;
        for (int at = 0; at < page.length(); at += width) {
            count += isNaN(number(page.values(), at)) ? 1 : 0;
        }
        return count;
    }

    private boolean isNaN(long bits) {
        return (bits & Long.MAX_VALUE)
                > (width == 2 ? 0x7C00L << 48 : width == Float.BYTES ? 0x7F80L << 48 : 0x7FF0L << 48);
    }

    Range union(Range a, Range b) {
        Range low = compare(a.min, b.min) <= 0 ? a : b;
        Range high = compare(a.max, b.max) >= 0 ? a : b;
        return new Range(low.min, high.max, low.minExact, high.maxExact);
    }

    private int compare(byte[] a, byte[] b) {
        return isNumber
                ? Long.compare(rank(number(a, 0)), rank(number(b, 0)))
                : compare(a, 0, a.length, b, 0, b.length);
    }

    private @Nullable Range ofNumbers(byte[] values, int length) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        if (width == Integer.BYTES) {
            int negativeFlip = isFloat ? Integer.MAX_VALUE : 0;
            int flip = isUnsigned ? Integer.MIN_VALUE : 0;
            int low = Integer.MAX_VALUE;
            int high = Integer.MIN_VALUE;
            for (int at = 0; at < length; at += Integer.BYTES) {
                int bits = Bytes.getInt(values, at);
                int rank = bits ^ ((bits >> 31) & negativeFlip) ^ flip;
                // A new extreme is rare, and a branch that is not taken costs less than two conditional moves.
                if (rank < low || rank > high) {
                    low = Math.min(low, rank);
                    high = Math.max(high, rank);
                }
            }
            least = (long) low << Integer.SIZE;
            greatest = (long) high << Integer.SIZE;
        } else {
            for (int at = 0; at < length; at += width) {
                long rank = rank(number(values, at));
                if (rank < least || rank > greatest) {
                    least = Math.min(least, rank);
                    greatest = Math.max(greatest, rank);
                }
            }
        }
        long unused = Long.SIZE - 8L * width;
        long min = rank(least) >>> unused << unused;
        long max = rank(greatest) >>> unused << unused;
        if (isFloat) {
            if (isNaN(min) || isNaN(max)) {
                return null;
            }
            // The two zeros are equal, so a bound has the sign that admits both.
            min = min == 0 ? Long.MIN_VALUE : min;
            max = max == Long.MIN_VALUE ? 0 : max;
        }
        return new Range(bytesOf(min), bytesOf(max), true, true);
    }

    /** A value's bits, at the top of a long. */
    private long number(byte[] values, int at) {
        return switch (width) {
            case 1 -> (long) values[at] << 56;
            case 2 -> (long) Bytes.getShort(values, at) << 48;
            case 4 -> (long) Bytes.getInt(values, at) << 32;
            default -> Bytes.getLong(values, at);
        };
    }

    /** Such bits as a signed number in the values' order. It is its own inverse. */
    private long rank(long bits) {
        return isFloat ? bits ^ ((bits >> 63) & Long.MAX_VALUE) : isUnsigned ? bits ^ Long.MIN_VALUE : bits;
    }

    private byte[] bytesOf(long bits) {
        byte[] bytes = new byte[Long.BYTES];
        Bytes.putLong(bytes, 0, bits);
        return Arrays.copyOfRange(bytes, Long.BYTES - width, Long.BYTES);
    }

    private @Nullable Range ofBytes(byte[] values, int length) {
        int min = -1;
        int minEnd = 0;
        int max = -1;
        int maxEnd = 0;
        for (int at = 0; at < length; ) {
            int start = width == Layouts.VARIABLE ? at + Integer.BYTES : at;
            at = start + (width == Layouts.VARIABLE ? Bytes.getInt(values, at) : width);
            if (min < 0 || compare(values, start, at, values, min, minEnd) < 0) {
                min = start;
                minEnd = at;
            }
            if (max < 0 || compare(values, start, at, values, max, maxEnd) > 0) {
                max = start;
                maxEnd = at;
            }
        }
        boolean minExact = minEnd - min <= LONGEST_BOUND;
        boolean maxExact = maxEnd - max <= LONGEST_BOUND;
        byte[] upper = maxExact ? Arrays.copyOfRange(values, max, maxEnd) : above(prefix(values, max));
        return upper == null || width > LONGEST_BOUND
                ? null
                : new Range(
                        minExact ? Arrays.copyOfRange(values, min, minEnd) : prefix(values, min),
                        upper,
                        minExact,
                        maxExact);
    }

    private int compare(byte[] a, int aFrom, int aTo, byte[] b, int bFrom, int bTo) {
        if (leaf.type() instanceof DecimalType && a[aFrom] != b[bFrom]) {
            return Byte.compare(a[aFrom], b[bFrom]);
        }
        return Arrays.compareUnsigned(a, aFrom, aTo, b, bFrom, bTo);
    }

    /** The start of a long value, cut between two characters if it is text. */
    private byte[] prefix(byte[] values, int from) {
        int end = from + LONGEST_BOUND;
        while (leaf.type() == ScalarType.STRING && end > from && (values[end] & 0xC0) == 0x80) {
            end--;
        }
        return Arrays.copyOfRange(values, from, end);
    }

    /** Something greater than all that begins so. In text it raises a byte that leaves the character a legal one. */
    private byte @Nullable [] above(byte[] prefix) {
        for (int last = prefix.length - 1; last >= 0; last--) {
            int value = prefix[last] & 0xFF;
            boolean endsCharacter = last == prefix.length - 1 || (prefix[last + 1] & 0xC0) != 0x80;
            if (leaf.type() == ScalarType.STRING ? endsCharacter && value != 0x7F && value < 0xBF : value != 0xFF) {
                byte[] bound = Arrays.copyOf(prefix, last + 1);
                bound[last]++;
                return bound;
            }
        }
        return null;
    }
}
