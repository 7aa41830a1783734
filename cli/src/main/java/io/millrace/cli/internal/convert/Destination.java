package io.millrace.cli.internal.convert;

import io.millrace.cli.internal.job.ReadJob;
import io.millrace.sink.internal.WriteMode;
import io.millrace.sink.internal.WriteSpec;
import io.millrace.sink.internal.staging.PartNames;
import io.millrace.sink.internal.staging.Staging;
import io.millrace.splits.internal.discovery.Dataset;
import io.millrace.splits.internal.discovery.Folders;
import io.millrace.splits.internal.discovery.ListedFile;
import io.millrace.splits.internal.discovery.OutputFolder;
import io.millrace.splits.internal.plan.DatasetRead;
import java.io.File;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;

/** The folder that a conversion writes. Its job never restarts, so closing removes whatever a failure has left there. */
public final class Destination implements AutoCloseable {
    private final WriteSpec spec;
    private final Path folder;
    private final boolean isNew;

    public Destination(WriteSpec spec) throws IOException {
        this.spec = spec;
        folder = spec.root();
        isNew = !folder.getFileSystem().exists(folder);
    }

    /** Refuses to add a dataset's rows to itself, and to replace it by a part of itself. */
    void checkAgainst(ReadJob job) throws IOException {
        Set<String> read = new HashSet<>();
        for (DatasetRead dataset : job.reads()) {
            for (ListedFile file : Dataset.open(dataset.spec().locations(), dataset.tableVersion(), job.notices())
                    .files()) {
                read.add(identity(file.path()));
            }
            if (dataset.spec().locations().stream()
                    .anyMatch(location -> folder.toString().startsWith(location + "/"))) {
                job.notices()
                        .warn(
                                spec.name()
                                        + " lies in a folder that is read, and a later read of that would take in the copy too.");
            }
        }
        boolean overlaps = false;
        ListedFile unread = null;
        for (ListedFile file : files()) {
            if (read.contains(identity(file.path()))) {
                overlaps = true;
            } else {
                unread = file;
            }
        }
        if (overlaps && unread != null && spec.mode() != WriteMode.OVERWRITE_PARTITIONS) {
            throw new IllegalArgumentException(
                    spec.name() + " holds files that are read, and others such as " + unread.name()
                            + ". Appending would repeat rows, and overwriting would lose those files. Name another folder.");
        } else if (overlaps && spec.mode() == WriteMode.APPEND) {
            throw new IllegalArgumentException(
                    spec.name()
                            + " holds the dataset that is read, and would then have its rows twice. Name another folder, or add --overwrite to replace it.");
        }
    }

    /** What becomes of the files that are there, as the end of a sentence. */
    String describe() throws IOException {
        int files = files().size();
        if (files == 0) {
            return "";
        }
        String those = files == 1
                ? "the file that was there"
                : String.format(Locale.ROOT, "the %,d files that were there", files);
        return switch (spec.mode()) {
            case APPEND -> ", beside " + those;
            case OVERWRITE -> ", in place of " + those;
            case OVERWRITE_PARTITIONS -> ", in place of what their partitions held";
        };
    }

    boolean hasNewFiles() throws IOException {
        return files().stream().anyMatch(file -> PartNames.isOf(spec, file.path()));
    }

    private List<ListedFile> files() throws IOException {
        return OutputFolder.list(folder).dataset().files();
    }

    /** The same for a local file by whichever links it is reached, and on HDFS with or without the NameNode's name. */
    private static String identity(Path file) throws IOException {
        return "file".equals(file.toUri().getScheme())
                ? new File(file.getPath()).getCanonicalPath()
                : file.makeQualified(file.getFileSystem()).toString();
    }

    @Override
    public void close() throws IOException {
        for (Path file : OutputFolder.list(folder).hidden()) {
            if (Staging.isStaged(file) && PartNames.isOf(spec, file)) {
                folder.getFileSystem().delete(file, false);
            }
        }
        if (isNew && folder.getFileSystem().exists(folder)) {
            removeIfEmpty(folder);
        }
    }

    private static boolean removeIfEmpty(Path folder) throws IOException {
        for (FileStatus child : Folders.childrenLeft(folder)) {
            if (!child.isDir() || !removeIfEmpty(child.getPath())) {
                return false;
            }
        }
        return folder.getFileSystem().delete(folder, false);
    }
}
