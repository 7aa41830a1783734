package io.millrace.delta.internal.io;

import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.Set;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.Path;

/** A file of the log, on one of Flink's file systems. */
final class FlinkInputFile implements InputFile {
    private final Path path;
    private final long listedLength;
    private final Set<FSDataInputStream> openStreams;

    FlinkInputFile(Path path, long listedLength, Set<FSDataInputStream> openStreams) {
        this.path = path;
        this.listedLength = listedLength;
        this.openStreams = openStreams;
    }

    @Override
    public long length() throws IOException {
        // Kernel passes 0 where it does not know.
        return listedLength > 0
                ? listedLength
                : path.getFileSystem().getFileStatus(path).getLen();
    }

    @Override
    public String path() {
        return path.toString();
    }

    @Override
    public SeekableInputStream newStream() throws IOException {
        FSDataInputStream stream = path.getFileSystem().open(path);
        openStreams.add(stream);
        return new SeekableInputStream() {
            @Override
            public long getPos() throws IOException {
                return stream.getPos();
            }

            @Override
            public void seek(long position) throws IOException {
                stream.seek(position);
            }

            @Override
            public int read() throws IOException {
                return stream.read();
            }

            @Override
            public int read(byte[] target, int at, int count) throws IOException {
                return stream.read(target, at, count);
            }

            @Override
            public void readFully(byte[] target, int at, int count) throws IOException {
                if (stream.readNBytes(target, at, count) < count) {
                    throw new EOFException("it is cut short");
                }
            }

            @Override
            public void close() throws IOException {
                openStreams.remove(stream);
                stream.close();
            }
        };
    }
}
