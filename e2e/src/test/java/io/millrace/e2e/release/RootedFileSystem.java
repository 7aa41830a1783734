package io.millrace.e2e.release;

import io.millrace.sink.internal.WriteMode;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.fs.BlockLocation;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.FileSystemFactory;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.local.LocalFileStatus;
import org.apache.flink.core.fs.local.LocalFileSystem;

/**
 * Shows one local folder as {@code rooted://store/}, with files that never age. A savepoint names paths, and through this
 * it finds its files in any checkout.
 */
public final class RootedFileSystem extends FileSystem {
    static final String STORE = "rooted://store/";
    private static final LocalFileSystem LOCAL = LocalFileSystem.getSharedInstance();
    private static volatile java.nio.file.Path root;

    static void show(java.nio.file.Path folder) {
        root = folder;
    }

    private static Path local(Path path) {
        return Path.fromLocalFile(new File(root.toFile(), path.getPath()));
    }

    @Override
    public URI getUri() {
        return URI.create(STORE);
    }

    @Override
    public Path getWorkingDirectory() {
        return new Path(STORE);
    }

    @Override
    public Path getHomeDirectory() {
        return new Path(STORE);
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        LOCAL.getFileStatus(local(path));
        return new LocalFileStatus(LOCAL.pathToFile(local(path)), LOCAL) {
            @Override
            public Path getPath() {
                return path;
            }

            @Override
            public long getModificationTime() {
                return 1;
            }
        };
    }

    @Override
    public FileStatus[] listStatus(Path folder) throws IOException {
        String[] names = LOCAL.pathToFile(local(folder)).list();
        if (names == null) {
            return new FileStatus[] {getFileStatus(folder)};
        }
        List<FileStatus> children = new ArrayList<>();
        for (String name : names) {
            children.add(getFileStatus(new Path(folder, name)));
        }
        return children.toArray(FileStatus[]::new);
    }

    @Override
    public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long length) {
        return new BlockLocation[0];
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        return open(path);
    }

    @Override
    public FSDataInputStream open(Path path) throws IOException {
        return LOCAL.open(local(path));
    }

    @Override
    public FSDataOutputStream create(Path path, WriteMode mode) throws IOException {
        return LOCAL.create(local(path), mode);
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        return LOCAL.delete(local(path), recursive);
    }

    @Override
    public boolean mkdirs(Path path) throws IOException {
        return LOCAL.mkdirs(local(path));
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
        return LOCAL.rename(local(from), local(to));
    }

    @Override
    public boolean isDistributedFS() {
        return true;
    }

    public static final class Factory implements FileSystemFactory {
        @Override
        public String getScheme() {
            return "rooted";
        }

        @Override
        public FileSystem create(URI uri) {
            return new RootedFileSystem();
        }
    }
}
