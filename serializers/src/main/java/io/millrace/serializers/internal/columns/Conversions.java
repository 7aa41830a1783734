package io.millrace.serializers.internal.columns;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.serializers.internal.schema.Node;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.layout.Layouts;
import org.apache.parquet.format.Type;

/** Brings values that Parquet stores in another form than Arrow into Arrow's. Most need nothing. */
public final class Conversions {
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    private Conversions() {}

    /** Converts values that begin at index 0 and have no nulls. */
    public static ColumnData apply(Node.Leaf leaf, ColumnData stored, ReaderMemory memory) {
        ColumnType type = leaf.type();
        int width = Layouts.width(type);
        if (width == leaf.storedWidth() && !(type instanceof DecimalType)) {
            return stored;
        }
        int count = stored.length();
        byte[] target = memory.grow(Bytes.EMPTY, (long) count * width);
        if (type == ScalarType.NULL) {
            if (count > 0) {
                throw BadDataException.damaged("it is declared to hold only nulls, and holds a value");
            }
        } else if (type instanceof DecimalType) {
            decimals(leaf, stored, target, width);
        } else if (leaf.physical() == Type.INT96) {
            timestamps(((FixedData) stored).values(), count, target);
        } else {
            narrow(type, ((FixedData) stored).values(), count, target, width);
        }
        return new FixedData(width, target, null, 0, count);
    }

    /** Nanoseconds of the day, then a Julian day. Spark's own overflow for far dates is undone by wrapping alike. */
    private static void timestamps(byte[] source, int count, byte[] target) {
        for (int i = 0; i < count; i++) {
            long days = Bytes.getInt(source, 12 * i + 8) - JULIAN_DAY_OF_1970;
            Bytes.putLong(target, 8 * i, days * MICROS_PER_DAY + Math.floorDiv(Bytes.getLong(source, 12 * i), 1000));
        }
    }

    private static void narrow(ColumnType type, byte[] source, int count, byte[] target, int width) {
        // Some writers extend the sign of an unsigned value, so its bits are taken either way.
        int least = -1 << (8 * width - 1);
        int greatest = type == ScalarType.UINT8 || type == ScalarType.UINT16 ? (1 << (8 * width)) - 1 : ~least;
        for (int i = 0; i < count; i++) {
            int value = Bytes.getInt(source, 4 * i);
            if (value < least || value > greatest) {
                throw BadDataException.damaged("it is declared as " + type + ", and holds " + value);
            } else if (width == 1) {
                target[i] = (byte) value;
            } else {
                Bytes.putShort(target, 2 * i, (short) value);
            }
        }
    }

    private static void decimals(Node.Leaf leaf, ColumnData stored, byte[] target, int width) {
        for (int i = 0; i < stored.length(); i++) {
            if (stored instanceof BytesData bytes) {
                reverse(bytes.values(), bytes.start(i), bytes.start(i + 1) - bytes.start(i), target, i * width, width);
                continue;
            }
            FixedData fixed = (FixedData) stored;
            if (leaf.physical() == Type.FIXED_LEN_BYTE_ARRAY) {
                reverse(fixed.values(), fixed.position(i), fixed.width(), target, i * width, width);
            } else {
                long value =
                        fixed.width() == 4 ? Bytes.getInt(fixed.values(), 4 * i) : Bytes.getLong(fixed.values(), 8 * i);
                for (int word = 0; word < width; word += 8) {
                    Bytes.putLong(target, i * width + word, word == 0 ? value : value >> 63);
                }
            }
        }
    }

    /** A big-endian two's complement number of any length, to a little-endian one of the given width. */
    private static void reverse(byte[] source, int from, int length, byte[] target, int at, int width) {
        byte sign = length > 0 && source[from] < 0 ? (byte) -1 : 0;
        for (int i = 0; i < width; i++) {
            target[at + i] = i < length ? source[from + length - 1 - i] : sign;
        }
        for (int i = 0; i < length - width; i++) {
            if (source[from + i] != sign || (target[at + width - 1] ^ sign) < 0) {
                throw BadDataException.damaged("a decimal of " + length + " bytes exceeds its declared precision");
            }
        }
    }
}
