package io.millrace.serializers.internal.io;

import io.millrace.serializers.DatasetException;
import java.io.EOFException;
import java.io.IOException;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;

/** An open file on any of Flink's file systems. Failures come as a {@link DatasetException} with its name. */
public final class InputFile implements AutoCloseable {
    /** The JDK's local stream copies through a native buffer of the request's size, which should stay in cache. */
    private static final int LONGEST_READ = 128 << 10;

    private final Path path;
    private final long length;
    private final long modified;
    private final FSDataInputStream stream;
    private final ReadCounters counters;
    private long position;

    private InputFile(Path path, long length, long modified, FSDataInputStream stream, ReadCounters counters) {
        this.modified = modified;
        this.path = path;
        this.length = length;
        this.stream = stream;
        this.counters = counters;
    }

    /** Opens a file that is known from a listing. */
    public static InputFile open(Path path, long length, long modified, ReadCounters counters) {
        long start = System.nanoTime();
        try {
            return new InputFile(path, length, modified, path.getFileSystem().open(path), counters);
        } catch (IOException e) {
            throw failure(path, e);
        } finally {
            counters.add(0, start);
        }
    }

    /** Opens a file and asks for its present length. */
    public static InputFile open(Path path, ReadCounters counters) {
        long start = System.nanoTime();
        FileStatus status;
        try {
            status = path.getFileSystem().getFileStatus(path);
        } catch (IOException e) {
            throw failure(path, e);
        } finally {
            counters.add(0, start);
        }
        return open(path, status.getLen(), status.getModificationTime(), counters);
    }

    /** A path as messages show it: a local one without its scheme, and none with a password. */
    public static String nameOf(Path path) {
        if ("file".equals(path.toUri().getScheme())) {
            return path.getPath();
        }
        return path.toString().replaceFirst("^(\\w+://[^/:@]*):[^/@]*@", "$1:***@");
    }

    /** An I/O failure as a message about the path. */
    public static DatasetException failure(Path path, IOException cause) {
        String reason = cause.getMessage() == null ? cause.toString() : cause.getMessage();
        return new DatasetException(nameOf(path) + " cannot be read: " + reason, cause);
    }

    public String name() {
        return nameOf(path);
    }

    public long length() {
        return length;
    }

    public long modified() {
        return modified;
    }

    /** Reads exactly {@code count} bytes. */
    public void read(long from, byte[] target, int at, int count) {
        long start = System.nanoTime();
        try {
            if (from != position) {
                stream.seek(from);
            }
            position = -1;
            int done = 0;
            while (done < count) {
                int read = stream.read(target, at + done, Math.min(count - done, LONGEST_READ));
                if (read < 0) {
                    throw new EOFException("it ends at byte " + (from + done) + " of " + length
                            + ", so it was cut short while being read");
                }
                done += read;
            }
            position = from + count;
        } catch (IOException e) {
            throw failure(path, e);
        } finally {
            counters.add(count, start);
        }
    }

    @Override
    public void close() {
        try {
            stream.close();
        } catch (IOException e) {
            throw failure(path, e);
        }
    }
}
