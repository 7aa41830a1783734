package io.millrace.serializers.internal.io;

import io.millrace.serializers.DatasetException;
import java.io.IOException;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/** An open file on any of Flink's file systems. Failures come as a {@link DatasetException} with its name. */
public final class InputFile implements AutoCloseable {
    private final Path path;
    private final long length;
    private final long modified;
    private final ByteSource source;
    private final ReadCounters counters;

    public InputFile(Path path, long length, long modified, ByteSource source, ReadCounters counters) {
        this.modified = modified;
        this.path = path;
        this.length = length;
        this.source = source;
        this.counters = counters;
    }

    /** Opens a file that is known from a listing or a table's log, to read a little of it. */
    public static InputFile open(Path path, long length, long modified, ReadCounters counters) {
        StoredFile file = new StoredFile(path, length, modified);
        return isLocal(path) ? open(file, counters) : open(file, () -> new ListedStream(file, counters), counters);
    }

    /** Opens a file whose length and time its store has just given. */
    public static InputFile open(StoredFile file, ReadCounters counters) {
        return open(file, () -> new StoreStream(file, counters), counters);
    }

    private static InputFile open(StoredFile file, Retry.Call<ByteSource> source, ReadCounters counters) {
        long start = System.nanoTime();
        try {
            return new InputFile(file.path(), file.length(), file.modified(), source.run(), counters);
        } catch (IOException e) {
            throw failure(file.path(), e);
        } finally {
            counters.addTimeSince(start);
        }
    }

    /** Opens a file and asks for its present length. */
    public static InputFile open(Path path, ReadCounters counters) {
        FileStatus status = statusOf(path, counters);
        return open(new StoredFile(path, status.getLen(), status.getModificationTime()), counters);
    }

    /** A file's present length and time, without opening it. */
    public static FileStatus statusOf(Path path, ReadCounters counters) {
        long start = System.nanoTime();
        try {
            return StoredFile.statusOf(path);
        } catch (IOException e) {
            throw failure(path, e);
        } finally {
            counters.addTimeSince(start);
        }
    }

    /** A path as messages show it: a local one without its scheme, and none with a password. */
    public static String nameOf(Path path) {
        if ("file".equals(path.toUri().getScheme())) {
            return path.getPath();
        }
        return Secrets.mask(path.toString());
    }

    /** Whether a path is on this machine's own file system, which includes whatever is mounted there. */
    public static boolean isLocal(Path path) {
        String scheme = path.toUri().getScheme();
        return "file".equals(scheme == null ? FileSystem.getDefaultFsUri().getScheme() : scheme);
    }

    /** An I/O failure as a message about the path. */
    public static DatasetException failure(Path path, IOException cause) {
        return new DatasetException(
                nameOf(path) + " cannot be read: " + Secrets.mask(reasonOf(cause), path.toString()),
                Secrets.masked(cause, path.toString()));
    }

    static String reasonOf(IOException failure) {
        return failure.getMessage() == null ? failure.toString() : failure.getMessage();
    }

    /** Whether {@link #expect} is of any use. */
    public boolean readsAhead() {
        return source.readsAhead();
    }

    public Expectation expect(Wanted wanted) {
        return source.expect(wanted);
    }

    /** The same file through a scout's source. Its time is not the reader's. */
    public InputFile through(ByteSource other) {
        return new InputFile(path, length, modified, other, new ReadCounters());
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
            source.read(from, target, at, count);
        } catch (IOException e) {
            throw failure(path, e);
        } finally {
            counters.addTimeSince(start);
        }
    }

    @Override
    public void close() {
        try {
            source.close();
        } catch (IOException e) {
            throw failure(path, e);
        }
    }
}
