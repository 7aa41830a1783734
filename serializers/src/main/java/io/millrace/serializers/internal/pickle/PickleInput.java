package io.millrace.serializers.internal.pickle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.millrace.serializers.internal.io.BadDataException;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.Arrays;

/** Reads the arguments of a pickle's instructions, and never past its end. */
final class PickleInput {
    private final byte[] bytes;
    private int position;

    PickleInput(byte[] bytes) {
        this.bytes = bytes;
    }

    BadDataException damaged(String finding) {
        return BadDataException.damaged("the pickle " + finding + " at byte " + position);
    }

    /** A little-endian number, unsigned unless it has eight bytes. */
    long number(int width) {
        int start = take(width);
        long value = 0;
        for (int i = width - 1; i >= 0; i--) {
            value = value << 8 | (bytes[start + i] & 0xFF);
        }
        return value;
    }

    /** Some bytes, after their count. */
    byte[] counted(int width) {
        int start = take(number(width));
        return Arrays.copyOfRange(bytes, start, position);
    }

    /** An integer in two's complement, after its length. */
    Pickled countedInteger(int width) {
        byte[] digits = counted(width);
        long value = digits.length > 0 && digits[digits.length - 1] < 0 ? -1 : 0;
        for (int i = digits.length - 1; i >= 0; i--) {
            if (value << 8 >> 8 != value) {
                return Pickled.Constant.OPAQUE;
            }
            value = value << 8 | (digits[i] & 0xFF);
        }
        return new Pickled.Int(value);
    }

    /** The bytes up to a line feed, each as one character. */
    String line() {
        int start = position;
        while (bytes[take(1)] != '\n') {
            // The line goes on.
        }
        return new String(bytes, start, position - 1 - start, ISO_8859_1);
    }

    /** A line of decimal digits. Protocols 0 and 1 spell the booleans as 00 and 01. */
    Pickled lineInteger() {
        String line = line();
        if (line.equals("00") || line.equals("01")) {
            return line.equals("01") ? Pickled.Constant.TRUE : Pickled.Constant.FALSE;
        }
        int start = line.startsWith("-") ? 1 : 0;
        int end = line.length() - (line.endsWith("L") ? 1 : 0);
        boolean digits = start < end;
        for (int i = start; digits && i < end; i++) {
            digits = line.charAt(i) >= '0' && line.charAt(i) <= '9';
        }
        if (!digits) {
            throw damaged("has a malformed integer");
        }
        // BigInteger takes quadratic time, so it sees only what might fit.
        BigInteger value = end > 20 ? null : new BigInteger(line.substring(0, end));
        return value == null || value.bitLength() > 63 ? Pickled.Constant.OPAQUE : new Pickled.Int(value.longValue());
    }

    long lineIndex() {
        if (lineInteger() instanceof Pickled.Int index && index.value() >= 0) {
            return index.value();
        }
        throw damaged("has a malformed reference");
    }

    double lineReal() {
        String line = line();
        try {
            return switch (line) {
                case "inf" -> Double.POSITIVE_INFINITY;
                case "-inf" -> Double.NEGATIVE_INFINITY;
                case "nan", "-nan" -> Double.NaN;
                default -> Double.parseDouble(line);
            };
        } catch (NumberFormatException e) {
            throw damaged("has a malformed float");
        }
    }

    /** A line that holds Python 2's repr of a str. */
    byte[] lineQuoted() {
        String line = line();
        int end = line.length() - 1;
        if (end < 1 || line.charAt(0) != line.charAt(end) || (line.charAt(0) != '\'' && line.charAt(0) != '"')) {
            throw damaged("has a string without quotes");
        }
        ByteArrayOutputStream result = new ByteArrayOutputStream(end);
        int at = 1;
        while (at < end) {
            char next = line.charAt(at++);
            if (next != '\\') {
                result.write(next);
            } else if (at == end) {
                throw damaged("has a malformed escape");
            } else if (line.charAt(at) == 'x') {
                result.write(hex(line, at + 1, 2));
                at += 3;
            } else if (Character.digit(line.charAt(at), 8) >= 0) {
                int from = at;
                while (at < from + 3 && Character.digit(line.charAt(at), 8) >= 0) {
                    at++;
                }
                result.write(Integer.parseInt(line, from, at, 8));
            } else {
                // Python leaves an escape that it does not know as it stands.
                int known = "\\'\"abfnrtv".indexOf(line.charAt(at));
                result.write(known < 0 ? '\\' : "\\'\"\007\b\f\n\r\t\013".charAt(known));
                at += known < 0 ? 0 : 1;
            }
        }
        return result.toByteArray();
    }

    /** A line in Python's raw-unicode-escape: Latin-1, with escapes of four or eight hexadecimal digits. */
    String lineUnicode() {
        String line = line();
        StringBuilder result = new StringBuilder(line.length());
        int at = 0;
        while (at < line.length()) {
            char next = line.charAt(at++);
            if (next != '\\' || at == line.length()) {
                result.append(next);
                continue;
            }
            char escape = line.charAt(at++);
            if (escape == 'u' || escape == 'U') {
                int digits = escape == 'u' ? 4 : 8;
                result.appendCodePoint(hex(line, at, digits));
                at += digits;
            } else {
                result.append(next).append(escape);
            }
        }
        return result.toString();
    }

    private int hex(String line, int from, int digits) {
        int value = 0;
        for (int at = from; at < from + digits; at++) {
            int digit = at < line.length() ? Character.digit(line.charAt(at), 16) : -1;
            value = 16 * value + digit;
            if (digit < 0 || value > Character.MAX_CODE_POINT) {
                throw damaged("has a malformed escape");
            }
        }
        return value;
    }

    private int take(long count) {
        if (count < 0 || count > bytes.length - position) {
            throw damaged("is cut short");
        }
        position += (int) count;
        return position - (int) count;
    }
}
