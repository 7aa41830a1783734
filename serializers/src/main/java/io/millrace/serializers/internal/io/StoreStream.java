package io.millrace.serializers.internal.io;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.flink.core.fs.ByteBufferReadable;
import org.apache.flink.core.fs.FSDataInputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A file's bytes, straight from its file system. After a passing fault it opens the file anew, if it is still the same. */
public final class StoreStream implements ByteSource {
    /** The JDK's local stream copies through a native buffer of the request's size, which should stay in cache. */
    private static final int LONGEST_LOCAL_READ = 128 << 10;

    /** S3A reads so much to its end, to keep the connection. */
    private static final int LONGEST_DRAIN = 64 << 10;

    private final StoredFile file;
    private final ReadCounters counters;
    private final Retry retry;
    private final int longestRead;
    private @Nullable FSDataInputStream stream;
    private @Nullable HeldConnection connection;
    private long position;
    private boolean failed;
    private boolean delivered;
    /** Whether the stream is known to ask for no more than is read. */
    private boolean bounded;

    public StoreStream(StoredFile file, ReadCounters counters) throws IOException {
        this.file = file;
        this.counters = counters;
        retry = Retry.of(file.path());
        // S3A may make a request of each call.
        longestRead = InputFile.isLocal(file.path()) ? LONGEST_LOCAL_READ : Integer.MAX_VALUE;
        retry.call(this::stream);
    }

    /** A read that follows on from the last continues the same request. */
    @Override
    public void read(long from, byte[] target, int at, int count) throws IOException {
        read(from, target, at, count, false);
    }

    /**
     * Tells the store where the read ends, if its stream can. Presto's otherwise asks for the rest of the file, and must
     * drop its connection at the next seek. Afterwards the stream holds no connection, if it can let go of it.
     */
    public void readRange(long from, byte[] target, int at, int count) throws IOException {
        read(from, target, at, count, true);
    }

    private void read(long from, byte[] target, int at, int count, boolean ranged) throws IOException {
        if (from + count > file.length()) {
            throw new EOFException("it has " + file.length() + " bytes, and " + count + " were wanted at " + from);
        }
        retry.call(() -> {
            boolean again = failed;
            failed = true;
            if (again) {
                discard();
                file.checkUnchangedOnce(delivered);
            }
            if (ranged && stream() instanceof ByteBufferReadable positioned) {
                bound(positioned, from, count);
                readAt(positioned, from, ByteBuffer.wrap(target, at, count).slice());
                if (connection != null) {
                    connection.release();
                }
            } else {
                readOn(stream(), from, target, at, count);
            }
            if (again && delivered) {
                file.checkUnchangedOnce(true);
            }
            failed = false;
            return this;
        });
        position = from + count;
        delivered = true;
        counters.addStored(count);
    }

    /**
     * S3A asks for the rest of the file until it has seen a seek backwards. The store then sends megabytes in vain, and the
     * connection is dropped. Reading the last byte first, and keeping the connection until the seek, spares that, at the price of one request for the stream.
     */
    private void bound(ByteBufferReadable input, long from, int count) throws IOException {
        if (!bounded
                && file.length() - from - count > LONGEST_DRAIN
                && input.getClass().getName().contains(".s3hadoop.")) {
            readAt(input, file.length() - 1, ByteBuffer.allocate(1));
            bounded = true;
        }
    }

    private void readAt(ByteBufferReadable input, long from, ByteBuffer target) throws IOException {
        // Hadoop's streams ignore a buffer's position, so each call gets a slice.
        for (int done = 0, count = target.capacity(); done < count; ) {
            done += checked(input.read(from + done, target.slice(done, count - done)), from + done);
        }
    }

    private void readOn(FSDataInputStream input, long from, byte[] target, int at, int count) throws IOException {
        if (from != position) {
            input.seek(from);
        }
        for (int done = 0; done < count; ) {
            done += checked(input.read(target, at + done, Math.min(count - done, longestRead)), from + done);
        }
    }

    private int checked(int read, long at) throws EOFException {
        if (read < 0) {
            throw new EOFException(
                    "it ends at byte " + at + " of " + file.length() + ", so it was cut short while being read");
        }
        return read;
    }

    private FSDataInputStream stream() throws IOException {
        if (stream == null) {
            stream = file.path().getFileSystem().open(file.path());
            connection = InputFile.isLocal(file.path()) ? null : HeldConnection.of(stream);
            position = 0;
            bounded = false;
        }
        return stream;
    }

    /** Closes a stream from which nothing more is wanted, so that its failure to close cannot matter. */
    public void discard() {
        try {
            close();
        } catch (IOException | RuntimeException e) {
            LoggerFactory.getLogger(StoreStream.class)
                    .debug(
                            "{} did not close",
                            file,
                            Secrets.masked(e, file.path().toString()));
        }
    }

    @Override
    public void close() throws IOException {
        FSDataInputStream closing = stream;
        stream = null;
        if (closing != null) {
            closing.close();
        }
    }
}
