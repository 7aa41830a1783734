package io.millrace.splits.internal.discovery;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.internal.io.InputFile;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.PathMatcher;
import java.nio.file.Paths;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.local.LocalFileSystem;
import org.jspecify.annotations.Nullable;

/** Finds a dataset's data files through Flink's file systems. */
public final class FileLister {
    private static final Pattern GLOB = Pattern.compile("[*?\\[{]");
    /** A table's folder also holds files that are no longer part of it, so reading it as a folder would be wrong. */
    private static final Map<String, String> TABLE_MARKERS = Map.of("_delta_log", "a Delta", ".hoodie", "a Hudi");

    private final FileSystem fileSystem;
    private final Map<String, ListedFile> found = new TreeMap<>();

    private FileLister(FileSystem fileSystem) {
        this.fileSystem = fileSystem;
    }

    /** A location that means the same on every machine of a cluster: with its scheme, and absolute. */
    public static String qualify(String location) {
        if (location.isBlank()) {
            throw new IllegalArgumentException("A dataset's path cannot be empty");
        }
        if (location.matches("(?s)[a-zA-Z][a-zA-Z0-9+.-]+:/.*")) {
            return new Path(location).toString();
        }
        boolean local = "file".equals(FileSystem.getDefaultFsUri().getScheme());
        Path path = local ? new Path("file", null, new File(location).getAbsolutePath()) : new Path(location);
        return path.toString();
    }

    /** The files of some files, folders and globs: each once, sorted by path. Every location must have one. */
    public static List<ListedFile> list(List<String> locations) {
        Map<String, ListedFile> files = new TreeMap<>();
        for (String location : locations) {
            Path path = new Path(location);
            try {
                files.putAll(new FileLister(path.getFileSystem()).find(path));
            } catch (IOException e) {
                throw InputFile.failure(path, e);
            } catch (IllegalArgumentException e) {
                throw new DatasetException(InputFile.nameOf(path) + " cannot be listed: " + e.getMessage(), e);
            }
        }
        return List.copyOf(files.values());
    }

    private Map<String, ListedFile> find(Path path) throws IOException {
        // A real name may have a glob's characters in it, and comes first.
        FileStatus status = statusOf(path);
        if (status != null) {
            add(status);
        } else if (GLOB.matcher(path.getPath()).find()) {
            Deque<String> segments = new ArrayDeque<>();
            Path base = path;
            while (GLOB.matcher(base.getPath()).find() && statusOf(base) == null) {
                segments.addFirst(base.getName());
                base = base.getParent();
            }
            FileStatus folder = statusOf(base);
            if (folder != null) {
                match(folder, List.copyOf(segments));
            }
        } else {
            throw new DatasetException(InputFile.nameOf(path) + " does not exist.");
        }
        if (found.isEmpty()) {
            throw new DatasetException("There are no Parquet files " + (status == null ? "that match " : "in ")
                    + InputFile.nameOf(path) + ". Names that begin with '_' or '.' are passed over.");
        }
        return found;
    }

    private void match(FileStatus status, List<String> segments) throws IOException {
        if (segments.isEmpty()) {
            add(status);
            return;
        } else if (!status.isDir()) {
            return;
        }
        String segment = segments.get(0);
        List<String> rest = segments.subList(1, segments.size());
        boolean anyDepth = segment.equals("**");
        if (anyDepth) {
            match(status, rest);
        }
        PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + segment);
        FileStatus[] children = children(status);
        int before = found.size();
        for (FileStatus child : children) {
            String name = child.getPath().getName();
            if ((!isHidden(name) || isHidden(segment)) && matcher.matches(Paths.get(name))) {
                match(child, anyDepth ? segments : rest);
            }
        }
        if (found.size() > before) {
            refuseTable(status, children);
        }
    }

    private void add(FileStatus status) throws IOException {
        if (!status.isDir()) {
            found.put(
                    status.getPath().toString(),
                    new ListedFile(status.getPath(), status.getLen(), status.getModificationTime()));
            return;
        }
        FileStatus[] children = children(status);
        refuseTable(status, children);
        for (FileStatus child : children) {
            if (!isHidden(child.getPath().getName())) {
                add(child);
            }
        }
    }

    private static void refuseTable(FileStatus folder, FileStatus[] children) {
        for (FileStatus child : children) {
            String name = child.getPath().getName();
            if (TABLE_MARKERS.containsKey(name)) {
                throw new DatasetException(InputFile.nameOf(folder.getPath()) + " is " + TABLE_MARKERS.get(name)
                        + " table. Millrace does not read its log, and its loose files may hold deleted rows.");
            }
        }
    }

    private FileStatus[] children(FileStatus folder) throws IOException {
        FileStatus[] children = fileSystem instanceof LocalFileSystem
                ? localChildren(folder.getPath())
                : fileSystem.listStatus(folder.getPath());
        if (children == null) {
            throw new IOException("the folder " + InputFile.nameOf(folder.getPath()) + " cannot be opened");
        }
        return children;
    }

    /** Flink's own listing fails on a name with a colon, and on a hidden file that is a dead link or has just gone. */
    private FileStatus @Nullable [] localChildren(Path folder) throws IOException {
        String[] names = new File(folder.getPath()).list();
        if (names == null) {
            return null;
        }
        List<FileStatus> children = new ArrayList<>();
        for (String name : names) {
            Path child = new Path("file", null, folder.getPath() + "/" + name);
            FileStatus status = isHidden(name) ? statusOf(child) : fileSystem.getFileStatus(child);
            if (status != null) {
                children.add(status);
            }
        }
        return children.toArray(FileStatus[]::new);
    }

    private @Nullable FileStatus statusOf(Path path) throws IOException {
        try {
            return fileSystem.getFileStatus(path);
        } catch (FileNotFoundException e) {
            return null;
        }
    }

    /** Markers, checksums and unfinished output, by Hadoop's convention. A partition such as {@code _day=1} is data. */
    private static boolean isHidden(String name) {
        return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
    }
}
