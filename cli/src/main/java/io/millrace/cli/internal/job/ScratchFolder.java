package io.millrace.cli.internal.job;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder that goes away when it is closed, or when the command is interrupted. */
public final class ScratchFolder implements AutoCloseable {
    private final Path path;
    private final Thread hook;

    public ScratchFolder() throws IOException {
        path = Files.createTempDirectory("millrace-");
        hook = new Thread(this::delete);
        Runtime.getRuntime().addShutdownHook(hook);
    }

    public Path path() {
        return path;
    }

    private void delete() {
        org.apache.flink.util.FileUtils.deleteDirectoryQuietly(path.toFile());
    }

    @Override
    public void close() {
        delete();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The hook is running, and finds nothing left to do.
        }
    }
}
