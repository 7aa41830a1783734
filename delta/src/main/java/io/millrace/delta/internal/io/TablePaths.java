package io.millrace.delta.internal.io;

import io.millrace.delta.internal.Refusal;
import java.net.URI;
import org.apache.flink.core.fs.Path;

/** Joins paths. Flink's own join takes a colon in the child for the end of a scheme. */
public final class TablePaths {
    private TablePaths() {}

    /** The path of a name, taken literally, within a folder. */
    public static Path child(Path folder, String name) {
        URI base = folder.toUri();
        return new Path(base.getScheme(), base.getAuthority(), base.getPath() + "/" + name);
    }

    /** The file that the log names by a percent-encoded URI, absolute or relative to the table. */
    public static Path resolve(Path root, String encoded) {
        URI uri = URI.create(encoded);
        if (uri.isOpaque() || uri.getRawQuery() != null || uri.getRawFragment() != null) {
            throw new Refusal("its log is damaged: the path '" + encoded + "' is not percent-encoded.");
        }
        if (uri.getScheme() != null) {
            return new Path(uri.getScheme(), uri.getAuthority(), uri.getPath());
        } else if (!uri.getPath().startsWith("/")) {
            return child(root, uri.getPath());
        }
        URI base = root.toUri();
        return new Path(
                base.getScheme(), uri.getAuthority() == null ? base.getAuthority() : uri.getAuthority(), uri.getPath());
    }
}
