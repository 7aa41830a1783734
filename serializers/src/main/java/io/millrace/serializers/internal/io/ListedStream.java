package io.millrace.serializers.internal.io;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.flink.core.fs.FileStatus;

/**
 * The bytes of a file whose time may not be the one that its store gives: a table's log has the writer's, and a copy of
 * the table has another. So if a retry finds another time, the file counts as the same if it still has the bytes that
 * were handed out.
 */
final class ListedStream implements ByteSource {
    private record Delivered(long from, int count, long checksum) {}

    private final StoredFile listed;
    private final ReadCounters counters;
    private final List<Delivered> delivered = new ArrayList<>();
    private StoreStream stream;
    private boolean timeIsTheStores;

    ListedStream(StoredFile listed, ReadCounters counters) throws IOException {
        this.listed = listed;
        this.counters = counters;
        stream = new StoreStream(listed, counters);
    }

    @Override
    public void read(long from, byte[] target, int at, int count) throws IOException {
        try {
            stream.read(from, target, at, count);
        } catch (ReplacedException e) {
            if (timeIsTheStores || !reopensAsTheSame()) {
                throw e;
            }
            stream.read(from, target, at, count);
        }
        if (!timeIsTheStores) {
            delivered.add(new Delivered(from, count, checksum(target, at, count)));
        }
    }

    private boolean reopensAsTheSame() throws IOException {
        timeIsTheStores = true;
        FileStatus status = StoredFile.statusOf(listed.path());
        if (status.getLen() != listed.length()) {
            return false;
        }
        stream.discard();
        stream =
                new StoreStream(new StoredFile(listed.path(), listed.length(), status.getModificationTime()), counters);
        for (Delivered part : delivered) {
            byte[] bytes = new byte[part.count()];
            stream.read(part.from(), bytes, 0, bytes.length);
            if (checksum(bytes, 0, bytes.length) != part.checksum()) {
                return false;
            }
        }
        return true;
    }

    private static long checksum(byte[] bytes, int at, int count) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, at, count);
        return checksum.getValue();
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
