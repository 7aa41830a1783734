package io.millrace.serializers.internal.npy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.tensors.internal.layout.Bytes;

/** The tokens of the Python literal in a .npy header. */
final class HeaderText {
    private static final long SPACES = 0x2020202020202020L;

    private byte[] bytes = Bytes.EMPTY;
    private int position;
    private int end;

    void reset(byte[] bytes, int from, int end) {
        this.bytes = bytes;
        this.position = from;
        this.end = end;
    }

    int position() {
        return position;
    }

    static BadDataException malformed() {
        return BadDataException.damaged("its .npy header is malformed");
    }

    /** Takes the symbol if it comes next. */
    boolean take(char symbol) {
        boolean found = peek() == symbol;
        position += found ? 1 : 0;
        return found;
    }

    void expect(char symbol) {
        if (!take(symbol)) {
            throw malformed();
        }
    }

    void expectEnd() {
        while (position <= end - 8 && Bytes.getLong(bytes, position) == SPACES) {
            position += 8;
        }
        if (peek() >= 0) {
            throw malformed();
        }
    }

    String string() {
        take('u');
        char quote = peek() == '"' ? '"' : '\'';
        expect(quote);
        int start = position;
        while (position < end && bytes[position] != quote) {
            position++;
        }
        expect(quote);
        return new String(bytes, start, position - 1 - start, ISO_8859_1);
    }

    boolean bool() {
        String word = peek() == 'T' ? "True" : "False";
        for (int i = 0; i < word.length(); i++) {
            if (position == end || bytes[position++] != word.charAt(i)) {
                throw malformed();
            }
        }
        return word.equals("True");
    }

    /** A number that is not negative. Python 2 may end it with an L. */
    int dimension() {
        if (peek() < '0' || peek() > '9') {
            throw malformed();
        }
        long value = 0;
        while (position < end && bytes[position] >= '0' && bytes[position] <= '9') {
            value = 10 * value + bytes[position++] - '0';
            if (value > Integer.MAX_VALUE) {
                throw new BadDataException("it has a dimension beyond 2^31 - 1, the most that a tensor can have.");
            }
        }
        take('L');
        return (int) value;
    }

    /** The next byte that is not white space, or -1. */
    private int peek() {
        for (; position < end; position++) {
            int next = bytes[position] & 0xFF;
            if (next > ' ' || (next != ' ' && next != '\n' && next != '\t' && next != '\r')) {
                return next;
            }
        }
        return -1;
    }
}
