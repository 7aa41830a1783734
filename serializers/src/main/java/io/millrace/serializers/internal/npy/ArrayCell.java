package io.millrace.serializers.internal.npy;

import static java.util.Objects.requireNonNull;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.internal.layout.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads one cell after another, each a .npy array or a .npz archive of one: first the header, then the values. */
final class ArrayCell implements AutoCloseable {
    private final ReaderMemory memory;
    private final NpyHeader header;
    private final Transposer transposer = new Transposer();
    /** Made when first needed, as it holds native memory. */
    private @Nullable ZipMember archive;

    private byte[] zippedHeader = new byte[128];
    private int[] fitted = new int[0];
    /** Where the values begin in the cell's array, or -1 in an archive. */
    private int valuesAt;

    ArrayCell(ReaderMemory memory) {
        this.memory = memory;
        header = new NpyHeader(memory);
    }

    NpyHeader header() {
        return header;
    }

    void open(byte[] cell, int from, int length) {
        if (!tryOpen(cell, from, length)) {
            throw new BadDataException("it is neither a .npy array nor a .npz archive of one.");
        }
    }

    /** Reads the header; false if the cell is of another format. */
    boolean tryOpen(byte[] cell, int from, int length) {
        int headerLength = header.repeated(cell, from, length);
        if (headerLength == 0) {
            if (!NpyHeader.hasMagic(cell, from, length)) {
                return ZipDirectory.hasMagic(cell, from, length) && tryOpenArchive(cell, from, length);
            }
            headerLength = NpyHeader.length(cell, from, length);
            header.read(cell, from, headerLength);
        }
        valuesAt = from + headerLength;
        checkSize(length - headerLength);
        return true;
    }

    private boolean tryOpenArchive(byte[] cell, int from, int length) {
        if (archive == null) {
            archive = new ZipMember();
        }
        if (!archive.open(cell, from, length)) {
            return false;
        }
        archive.read(zippedHeader, 0, (int) Math.min(archive.size(), NpyHeader.PREAMBLE));
        if (!NpyHeader.hasMagic(zippedHeader, 0, archive.size())) {
            return false;
        }
        int headerLength = NpyHeader.length(zippedHeader, 0, archive.size());
        if (headerLength > zippedHeader.length) {
            zippedHeader = Arrays.copyOf(zippedHeader, headerLength);
        }
        archive.read(zippedHeader, NpyHeader.PREAMBLE, headerLength - NpyHeader.PREAMBLE);
        header.read(zippedHeader, 0, headerLength);
        valuesAt = -1;
        checkSize(archive.size() - headerLength);
        return true;
    }

    private void checkSize(long actual) {
        if (actual != header.size()) {
            throw BadDataException.damaged(
                    "its .npy header describes " + header.size() + " bytes of values, and " + actual + " follow");
        }
    }

    /**
     * The shape as a tensor has it, in an array that is reused. Petastorm's writer lets a dimension of 0 pass for any
     * declared one, so 0x0 is found in a column of ?x3. It is given as 0x3, which is no less empty.
     */
    int[] shape(int[] declared) {
        int[] shape = header.shape();
        boolean complex = header.dtype().kind() == 'c';
        if (header.count() > 0 && !complex) {
            return shape;
        }
        int rank = shape.length + (complex ? 1 : 0);
        fitted = fitted.length == rank ? fitted : new int[rank];
        Arrays.fill(fitted, 2);
        System.arraycopy(shape, 0, fitted, 0, shape.length);
        boolean staysEmpty = false;
        for (int i = 0; rank == declared.length && i < rank; i++) {
            staysEmpty |= fitted[i] == 0 && declared[i] <= 0;
        }
        for (int i = 0; staysEmpty && i < rank; i++) {
            fitted[i] = fitted[i] == 0 ? Math.max(declared[i], 0) : fitted[i];
        }
        return fitted;
    }

    /** The header of the last cell, if its values follow uncompressed, row-major and little-endian. */
    byte @Nullable [] plainHeader() {
        return valuesAt < 0
                        || header.size() == 0
                        || header.fortranOrder()
                        || header.dtype().bigEndian()
                ? null
                : header.bytes();
    }

    /** The refusal of the cell's dtype. */
    BadDataException notOf(ColumnType element) {
        return new BadDataException("it holds " + header.dtype() + " values, and the column is of " + element + ".");
    }

    /** Writes the values of the cell that was just opened, row-major and little-endian. */
    void copyValues(byte[] cell, byte[] target, int at) {
        int size = header.size();
        if (!header.fortranOrder() || size == 0) {
            copyStored(cell, target, at);
        } else if (valuesAt >= 0) {
            transposer.toRowMajor(cell, valuesAt, header.shape(), header.dtype().size(), target, at);
        } else {
            byte[] stored = memory.borrow(size, "an array in Fortran order");
            try {
                copyStored(cell, stored, 0);
                transposer.toRowMajor(stored, 0, header.shape(), header.dtype().size(), target, at);
            } finally {
                memory.giveBack(stored);
            }
        }
        if (header.dtype().bigEndian()) {
            swapBytes(target, at, at + size, header.dtype().wordSize());
        }
    }

    private void copyStored(byte[] cell, byte[] target, int at) {
        if (valuesAt >= 0) {
            System.arraycopy(cell, valuesAt, target, at, header.size());
        } else {
            requireNonNull(archive).read(target, at, header.size());
            archive.verify();
        }
    }

    private static void swapBytes(byte[] values, int from, int to, int word) {
        for (int at = from; word > 1 && at < to; at += word) {
            switch (word) {
                case 2 -> Bytes.putShort(values, at, Short.reverseBytes(Bytes.getShort(values, at)));
                case 4 -> Bytes.putInt(values, at, Integer.reverseBytes(Bytes.getInt(values, at)));
                default -> Bytes.putLong(values, at, Long.reverseBytes(Bytes.getLong(values, at)));
            }
        }
    }

    @Override
    public void close() {
        if (archive != null) {
            archive.close();
        }
    }
}
