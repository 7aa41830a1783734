package io.millrace.delta.internal.io;

import io.millrace.delta.internal.Refusal;
import io.millrace.splits.internal.discovery.Folders;
import java.net.URI;
import org.apache.flink.core.fs.Path;

/** Reads the paths that a table's log holds. */
public final class TablePaths {
    private TablePaths() {}

    /** The file that the log names by a percent-encoded URI, absolute or relative to the table. */
    public static Path resolve(Path root, String encoded) {
        URI uri = URI.create(encoded);
        if (uri.isOpaque() || uri.getRawQuery() != null || uri.getRawFragment() != null) {
            throw new Refusal("its log is damaged: the path '" + encoded + "' is not percent-encoded.");
        }
        if (uri.getScheme() != null) {
            return new Path(uri.getScheme(), uri.getAuthority(), uri.getPath());
        } else if (!uri.getPath().startsWith("/")) {
            return Folders.child(root, uri.getPath());
        }
        URI base = root.toUri();
        return new Path(
                base.getScheme(), uri.getAuthority() == null ? base.getAuthority() : uri.getAuthority(), uri.getPath());
    }
}
