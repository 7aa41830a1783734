package io.millrace.cli.internal.export;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A file that appears whole or not at all. A pipe or a device is written directly. */
final class OutputFile implements AutoCloseable {
    private final Path target;
    private final @Nullable Path partial;
    private final OutputStream stream;

    OutputFile(Path requested) throws IOException {
        if (Files.isDirectory(requested)) {
            throw new IllegalArgumentException(requested + " is a folder. Name the file to write, such as "
                    + requested.resolve("out.arrows") + ".");
        } else if (Files.isRegularFile(requested) && isParquet(requested)) {
            // "export data/*.parquet" without an output would otherwise replace the last input.
            throw new IllegalArgumentException(
                    requested + " is a Parquet file, and is not overwritten. The last argument is the file to write.");
        }
        boolean special = Files.exists(requested) && !Files.isRegularFile(requested);
        target = Files.isRegularFile(requested) ? requested.toRealPath() : requested;
        partial = special ? null : target.resolveSibling(".millrace-" + UUID.randomUUID() + ".partial");
        try {
            stream = Files.newOutputStream(partial == null ? target : partial);
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException(requested + " cannot be written: its folder does not exist.", e);
        } catch (AccessDeniedException e) {
            throw new IllegalArgumentException(requested + " cannot be written: permission denied.", e);
        }
        if (partial != null) {
            partial.toFile().deleteOnExit();
        }
    }

    private static boolean isParquet(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return Set.of("PAR1", "PARE").contains(new String(in.readNBytes(4), StandardCharsets.ISO_8859_1));
        }
    }

    OutputStream stream() {
        return stream;
    }

    void commit() throws IOException {
        stream.close();
        if (partial != null) {
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    @Override
    public void close() throws IOException {
        try (stream) {
            if (partial != null) {
                Files.deleteIfExists(partial);
            }
        }
    }
}
