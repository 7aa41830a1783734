package io.millrace.tensors.internal.filter;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.DecimalType;
import io.millrace.tensors.FixedBinaryType;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.internal.layout.BytesData;
import io.millrace.tensors.internal.layout.ColumnData;
import io.millrace.tensors.internal.layout.FixedData;
import io.millrace.tensors.internal.sql.FloatDigits;
import io.millrace.tensors.internal.values.JavaValues;
import io.millrace.tensors.internal.values.Scalars;
import java.math.BigDecimal;
import java.security.MessageDigest;
import java.util.HexFormat;

/** Feeds a digest the UTF-8 of what Python's {@code str} makes of a value. */
final class PythonText {
    private static final byte[] TRUE = "True".getBytes(US_ASCII);
    private static final byte[] FALSE = "False".getBytes(US_ASCII);

    private final ColumnType type;
    private final byte[] digits = new byte[20];

    PythonText(ColumnType type) {
        this.type = type;
    }

    /** The text of a time or timestamp depends on whether Python, NumPy or pandas holds it. */
    static boolean supports(ColumnType type) {
        return type instanceof ScalarType || type instanceof DecimalType || type instanceof FixedBinaryType;
    }

    void write(ColumnData data, int row, MessageDigest out) {
        if (data instanceof BytesData bytes) {
            if (type == ScalarType.STRING) {
                out.update(bytes.values(), bytes.start(row), bytes.start(row + 1) - bytes.start(row));
            } else {
                binary(bytes.values(), bytes.start(row), bytes.start(row + 1), out);
            }
            return;
        }
        FixedData fixed = (FixedData) data;
        if (Scalars.isInteger(type)) {
            integer(Scalars.bits(type, fixed, row), out);
        } else if (type == ScalarType.BOOL) {
            out.update(Scalars.asBoolean(type, data, row) ? TRUE : FALSE);
        } else if (type instanceof FixedBinaryType) {
            binary(fixed.values(), fixed.position(row), fixed.position(row + 1), out);
        } else if (Scalars.isFloat(type)) {
            out.update(
                    floating(Scalars.asDouble(type, data, row), fixed.width()).getBytes(US_ASCII));
        } else {
            // Java writes a date up to the year 9999 as Python does, and both write decimals by the same standard.
            out.update(String.valueOf(JavaValues.get(type, data, row)).getBytes(US_ASCII));
        }
    }

    private void integer(long value, MessageDigest out) {
        boolean negative = value < 0 && type != ScalarType.UINT64;
        long rest = negative ? -value : value;
        int at = digits.length;
        do {
            // Halving first divides an unsigned number with a signed division.
            long tenth = (rest >>> 1) / 5;
            digits[--at] = (byte) ('0' + (rest - 10 * tenth));
            rest = tenth;
        } while (rest != 0);
        if (negative) {
            digits[--at] = '-';
        }
        out.update(digits, at, digits.length - at);
    }

    /** As in {@code b'it\'s "\x00"'}. */
    private static void binary(byte[] bytes, int from, int to, MessageDigest out) {
        boolean hasSingle = false;
        boolean hasDouble = false;
        for (int i = from; i < to; i++) {
            hasSingle |= bytes[i] == '\'';
            hasDouble |= bytes[i] == '"';
        }
        byte quote = (byte) (hasSingle && !hasDouble ? '"' : '\'');
        out.update((byte) 'b');
        out.update(quote);
        for (int i = from; i < to; i++) {
            byte b = bytes[i];
            boolean printable = b >= ' ' && b < 127;
            if (!printable || b == quote || b == '\\') {
                out.update((byte) '\\');
            }
            if (printable) {
                out.update(b);
            } else if (b == '\t' || b == '\n' || b == '\r') {
                out.update((byte) (b == '\t' ? 't' : b == '\n' ? 'n' : 'r'));
            } else {
                out.update((byte) 'x');
                out.update((byte) HexFormat.of().toHighHexDigit(b));
                out.update((byte) HexFormat.of().toLowHexDigit(b));
            }
        }
        out.update(quote);
    }

    /** NumPy 2.3 began to write a float32 from 1e6 and a float16 from 1e3 with an exponent. This is the older form. */
    private static String floating(double value, int width) {
        if (Double.isNaN(value)) {
            return "nan";
        }
        String sign = Double.doubleToRawLongBits(value) < 0 ? "-" : "";
        double magnitude = Math.abs(value);
        if (Double.isInfinite(value)) {
            return sign + "inf";
        }
        BigDecimal number = FloatDigits.shortest(magnitude, width);
        if (magnitude == 0 || (magnitude >= 1e-4 && magnitude < 1e16)) {
            return sign + number.toPlainString() + (number.scale() > 0 ? "" : ".0");
        }
        int exponent = number.precision() - 1 - number.scale();
        return sign
                + number.scaleByPowerOfTen(-exponent).toPlainString()
                + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }
}
