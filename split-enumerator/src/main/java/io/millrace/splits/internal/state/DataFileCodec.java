package io.millrace.splits.internal.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.serializers.internal.wire.Varints;
import io.millrace.splits.internal.plan.DataFile;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;

/** Writes a series of files. Each path is stored as what it shares with the one before, and the rest. */
final class DataFileCodec {
    private byte[] previous = new byte[0];

    void write(DataOutput out, DataFile file) throws IOException {
        byte[] path = file.path().getBytes(UTF_8);
        int mismatch = Arrays.mismatch(previous, path);
        int shared = mismatch < 0 ? path.length : mismatch;
        Varints.write(out, shared);
        Varints.write(out, (long) path.length - shared);
        out.write(path, shared, path.length - shared);
        Varints.write(out, file.length());
        out.writeInt(file.footerChecksum());
        previous = path;
    }

    DataFile read(DataInput in) throws IOException {
        int shared = Varints.readInt(in);
        int added = Varints.readInt(in);
        previous = Arrays.copyOf(previous, shared + added);
        in.readFully(previous, shared, added);
        return new DataFile(new String(previous, UTF_8), Varints.readLong(in), in.readInt());
    }
}
