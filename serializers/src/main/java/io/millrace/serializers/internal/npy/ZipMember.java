package io.millrace.serializers.internal.npy;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.tensors.internal.layout.Bytes;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** Reads the array of a .npz archive from front to back, inflating no more than is asked for. */
final class ZipMember implements AutoCloseable {
    private final ZipDirectory directory = new ZipDirectory();
    private final CRC32 checksum = new CRC32();
    private final Inflater inflater = new Inflater(true);
    private byte[] cell = Bytes.EMPTY;
    private int done;

    /** False if the archive plainly holds something else. */
    boolean open(byte[] cell, int from, int length) {
        if (!directory.find(cell, from, length)) {
            return false;
        }
        this.cell = cell;
        done = 0;
        checksum.reset();
        if (directory.deflated) {
            inflater.reset();
            inflater.setInput(cell, directory.storedAt, directory.storedSize);
        }
        return true;
    }

    long size() {
        return directory.size;
    }

    /** The next bytes, which must lie within {@link #size}. */
    void read(byte[] target, int at, int count) {
        if (directory.deflated) {
            inflate(target, at, count);
        } else {
            System.arraycopy(cell, directory.storedAt + done, target, at, count);
        }
        done += count;
        checksum.update(target, at, count);
    }

    /** Follows the last read. */
    void verify() {
        if ((int) checksum.getValue() != directory.checksum) {
            throw BadDataException.damaged("the checksum of its .npz archive does not match its bytes");
        }
    }

    private void inflate(byte[] target, int at, int count) {
        try {
            int filled = 0;
            while (filled < count) {
                int step = inflater.inflate(target, at + filled, count - filled);
                if (step == 0) {
                    throw BadDataException.damaged("its .npz archive holds fewer bytes than it claims");
                }
                filled += step;
            }
        } catch (DataFormatException e) {
            throw BadDataException.damaged("its .npz archive cannot be inflated");
        }
    }

    @Override
    public void close() {
        inflater.end();
    }
}
