package io.millrace.serializers.internal.npy;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.internal.layout.Bytes;
import java.util.Arrays;

/**
 * The header of the .npy array at hand: the magic, two bytes of version, the length of the text in two bytes (four
 * from version 2), and a text such as {@code {'descr': '<f4', 'fortran_order': False, 'shape': (5, 3), }}.
 *
 * <p>The cells of a column mostly have the same header, or one that differs only from the shape on. The last that was
 * parsed whole is kept, so that the first case costs a comparison and neither allocates.
 */
final class NpyHeader {
    /** The first bytes, which tell the length of the whole. */
    static final int PREAMBLE = 12;

    private static final byte[] MAGIC = {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y'};
    /** NumPy reads no longer text either, and only structured types come near it. */
    private static final int LONGEST_TEXT = 10_000;

    private final ReaderMemory memory;
    private final HeaderText text = new HeaderText();
    private final int[] dimensions = new int[Dtype.HIGHEST_RANK];

    private Dtype dtype = new Dtype('u', 1, false, "", 1);
    private boolean fortranOrder;
    private int[] shape = new int[0];
    private int count;

    private byte[] kept = Bytes.EMPTY;
    /** Whether the fields above are those of the kept header, with its own shape. */
    private boolean current;
    /** Where the kept header's shape begins, if no entry follows it; otherwise 0. */
    private int shapeAt;

    NpyHeader(ReaderMemory memory) {
        this.memory = memory;
    }

    static boolean hasMagic(byte[] bytes, int from, long length) {
        return length >= MAGIC.length && Arrays.equals(bytes, from, from + MAGIC.length, MAGIC, 0, MAGIC.length);
    }

    /** The length of the header of an array of {@code total} bytes, from its {@link #PREAMBLE}. */
    static int length(byte[] bytes, int from, long total) {
        if (total < PREAMBLE) {
            throw BadDataException.damaged("it ends within its .npy header");
        }
        int major = bytes[from + 6] & 0xFF;
        if (major < 1 || major > 3 || bytes[from + 7] != 0) {
            throw new BadDataException("it has the .npy version " + major + "." + (bytes[from + 7] & 0xFF)
                    + ", and Millrace reads 1.0, 2.0 and 3.0.");
        }
        long size = major == 1 ? Bytes.getShort(bytes, from + 8) & 0xFFFF : Bytes.getInt(bytes, from + 8) & 0xFFFFFFFFL;
        long length = textAt(bytes, from) + size;
        if (length < PREAMBLE || length > total) {
            throw BadDataException.damaged("its .npy header claims " + length + " of its " + total + " bytes");
        } else if (size > LONGEST_TEXT) {
            throw new BadDataException("its .npy header has " + size + " bytes, and the limit is " + LONGEST_TEXT
                    + ". It is damaged, or describes a structured array, which Millrace does not read.");
        }
        return (int) length;
    }

    private static int textAt(byte[] bytes, int from) {
        return bytes[from + 6] == 1 ? 10 : 12;
    }

    Dtype dtype() {
        return dtype;
    }

    boolean fortranOrder() {
        return fortranOrder;
    }

    /** The array is reused. */
    int[] shape() {
        return shape;
    }

    int count() {
        return count;
    }

    /** The bytes of the values. */
    int size() {
        return count * dtype.size();
    }

    /** The header's length, if these bytes begin with the very header at hand; otherwise 0. */
    int repeated(byte[] bytes, int from, int length) {
        return current && length >= kept.length && Arrays.equals(bytes, from, from + kept.length, kept, 0, kept.length)
                ? kept.length
                : 0;
    }

    byte[] bytes() {
        return kept.clone();
    }

    /** Takes up a header, whose length is that from {@link #length}. */
    void read(byte[] bytes, int from, int length) {
        if (repeated(bytes, from, length) > 0) {
            return;
        }
        current = false;
        if (shapeAt > 0 && length == kept.length && Arrays.equals(bytes, from, from + shapeAt, kept, 0, shapeAt)) {
            text.reset(bytes, from + shapeAt, from + length);
            readShape();
            text.take(',');
            text.expect('}');
        } else {
            shapeAt = 0;
            text.reset(bytes, from + textAt(bytes, from), from + length);
            int lastShapeAt = readEntries();
            kept = kept.length == length ? kept : new byte[length];
            shapeAt = lastShapeAt == 0 ? 0 : lastShapeAt - from;
        }
        System.arraycopy(bytes, from, kept, 0, length);
        text.expectEnd();
        count = checkedCount();
        current = true;
    }

    /** Returns where the shape begins if it comes last, and otherwise 0. */
    private int readEntries() {
        int seen = 0;
        int lastShapeAt = 0;
        text.expect('{');
        for (int entry = 0; entry < 3; entry++) {
            String key = text.string();
            text.expect(':');
            lastShapeAt = 0;
            switch (key) {
                case "descr" -> {
                    seen |= 1;
                    dtype = readDtype();
                }
                case "fortran_order" -> {
                    seen |= 2;
                    fortranOrder = text.bool();
                }
                case "shape" -> {
                    seen |= 4;
                    lastShapeAt = text.position();
                    readShape();
                }
                default -> throw HeaderText.malformed();
            }
            if (!text.take(',') && entry < 2) {
                throw HeaderText.malformed();
            }
        }
        text.expect('}');
        if (seen != 7) {
            throw HeaderText.malformed();
        }
        return lastShapeAt;
    }

    private Dtype readDtype() {
        if (text.take('[')) {
            throw new BadDataException(
                    "it is a structured array, which Millrace does not read. Store each field as a column.");
        }
        String descr = text.string();
        Dtype parsed = Dtype.parse(descr);
        if (parsed != null) {
            return parsed;
        } else if (descr.matches("[<>|=]?O[48]?")) {
            throw new BadDataException("it is an array of Python objects, which Millrace never unpickles."
                    + " Store it with a numeric or string dtype.");
        } else if (!descr.matches("[ -~]{1,30}")) {
            throw HeaderText.malformed();
        }
        throw new BadDataException("it has the dtype " + descr + ", which Millrace does not read."
                + " Store it as booleans, integers, floats of up to 64 bits, strings or times.");
    }

    private void readShape() {
        int rank = 0;
        text.expect('(');
        for (boolean more = true; !text.take(')'); more = text.take(',')) {
            if (!more || rank == dimensions.length) {
                throw HeaderText.malformed();
            }
            dimensions[rank++] = text.dimension();
        }
        shape = shape.length == rank ? shape : new int[rank];
        System.arraycopy(dimensions, 0, shape, 0, rank);
    }

    /**
     * A dimension of 0 is weighed as 1, since whoever walks the others as nested lists pays for them all the same. A
     * string is weighed with its offset, so that those of no length are not free either.
     */
    private int checkedCount() {
        double weight = dtype.size() + (dtype.isString() ? 4.0 : 0.0);
        int values = 1;
        for (int dimension : shape) {
            weight *= Math.max(dimension, 1);
            values *= dimension;
        }
        memory.checkCell((long) weight, "it");
        if (weight > Bytes.MAX_ARRAY) {
            throw new BadDataException("it would take more than 2 GiB, which is the limit of one buffer.");
        }
        return values;
    }
}
