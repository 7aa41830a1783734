package io.millrace.serializers.internal.cache;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.internal.io.ByteSource;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.serializers.internal.io.ReadCounters;
import io.millrace.serializers.internal.io.StoredFile;
import io.millrace.serializers.internal.remote.ReadAhead;
import java.io.IOException;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Opens a reader's data files, through the disk cache if there is one. One thread uses it and its files. Unless it
 * reads ahead, it holds nothing open once they are closed.
 *
 * <p>A reader keeps one for all its epochs: what was read since it was made is what it will not evict.
 */
public final class FileOpener implements AutoCloseable {
    private final @Nullable DiskCache cache;
    private final ReadCounters counters;

    private final @Nullable ReadAhead ahead;

    private FileOpener(@Nullable DiskCache cache, @Nullable ReadAhead ahead, ReadCounters counters) {
        this.ahead = ahead;
        this.cache = cache;
        this.counters = counters;
    }

    public static FileOpener direct(ReadCounters counters) {
        return new FileOpener(null, null, counters);
    }

    /**
     * Keeps what it reads of remote files in a folder, which any number of threads and processes may share.
     *
     * @throws DatasetException if the folder cannot be made, or cannot be private to this user
     */
    public static FileOpener cached(java.nio.file.Path folder, long limitBytes, ReadCounters counters) {
        return cached(
                folder, limitBytes, counters, InstantSource.system(), LoggerFactory.getLogger(FileOpener.class)::warn);
    }

    static FileOpener cached(
            java.nio.file.Path folder,
            long limitBytes,
            ReadCounters counters,
            InstantSource clock,
            Consumer<String> warnings) {
        if (limitBytes <= 0) {
            throw new IllegalArgumentException("The cache's size must be positive, but is " + limitBytes + ".");
        }
        return new FileOpener(new DiskCache(CacheFolder.in(folder), limitBytes, clock, warnings), null, counters);
    }

    /** The same, but fetching what is expected of remote files ahead, in so much memory. With none, it is this one. */
    public FileOpener readingAhead(long budget) {
        return budget == 0 ? this : new FileOpener(cache, new ReadAhead(budget, counters), counters);
    }

    public boolean readsAhead(Path path) {
        return ahead != null && !InputFile.isLocal(path);
    }

    /** Opens a file as it is now. */
    public InputFile open(Path path) {
        return begin(path).file();
    }

    /** Asks for a file's status in the background, if the file is read ahead. */
    public Opening begin(Path path) {
        if (ahead == null || !readsAhead(path)) {
            return () -> open(path, InputFile.statusOf(path, counters), null);
        }
        CompletableFuture<FileStatus> status = ahead.begin(() -> StoredFile.statusOf(path));
        return new Opening() {
            @Override
            public boolean isDone() {
                return status.isDone();
            }

            @Override
            public InputFile file() {
                long start = System.nanoTime();
                try {
                    return open(path, ahead.join(status), ahead);
                } catch (IOException e) {
                    throw InputFile.failure(path, e);
                } finally {
                    counters.addTimeSince(start);
                }
            }
        };
    }

    private InputFile open(Path path, FileStatus status, @Nullable ReadAhead through) {
        long length = status.getLen();
        long modified = status.getModificationTime();
        StoredFile stored = new StoredFile(path, length, modified);
        // Where a store keeps no times, nothing would tell a file from its replacement.
        if (cache != null && modified > 0 && !status.isDir()) {
            FileSystem store = storeOf(path);
            if (!"file".equals(store.getUri().getScheme())) {
                FileVersion version = FileVersion.of(InputFile.nameOf(path.makeQualified(store)), length, modified);
                ByteSource source = through == null ? new LateStream(stored, counters) : through.open(stored);
                return new InputFile(
                        path,
                        length,
                        modified,
                        new CachedFile(version, source, cache, cache.window, counters),
                        counters);
            }
        }
        return through == null
                ? InputFile.open(stored, counters)
                : new InputFile(path, length, modified, through.open(stored), counters);
    }

    /** From any thread: has what waits for a store, now or later, throw a {@code CancellationException}. */
    public void cancel() {
        if (ahead != null) {
            ahead.cancel();
        }
    }

    @Override
    public void close() {
        if (ahead != null) {
            ahead.close();
        }
    }

    private static FileSystem storeOf(Path path) {
        try {
            return path.getFileSystem();
        } catch (IOException e) {
            throw InputFile.failure(path, e);
        }
    }
}
