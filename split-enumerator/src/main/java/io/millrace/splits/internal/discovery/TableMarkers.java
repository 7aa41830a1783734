package io.millrace.splits.internal.discovery;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.splits.internal.tables.TableFormats;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** A table's folder also holds files that are not, or no longer, part of it. Reading them loose would be wrong. */
final class TableMarkers {
    private static final String DELTA = "_delta_log";
    private static final String HUDI = ".hoodie";
    private static final String HUDI_PARTITION = ".hoodie_partition_metadata";
    private static final String ICEBERG = "metadata";
    private static final Set<String> PAIMON = Set.of("snapshot", "manifest", "schema");

    private TableMarkers() {}

    /** Refuses a folder whose children show that it is a table. */
    static void refuse(Path folder, List<FileStatus> children) throws IOException {
        Set<String> names =
                children.stream().map(child -> child.getPath().getName()).collect(Collectors.toSet());
        refuse(folder, names);
    }

    /** Refuses a folder that is a partition of a table, or the data folder of one. */
    static void refuseAbove(Path folder) throws IOException {
        List<Path> above = new ArrayList<>(Folders.upToDatasetRoot(folder));
        Path top = above.get(above.size() - 1);
        if (top.getName().equals("data") && top.getParent() != null) {
            above.add(top.getParent());
        }
        for (Path parent : above.subList(1, above.size())) {
            Set<String> names = new HashSet<>();
            for (String name : List.of(DELTA, HUDI, ICEBERG)) {
                if (Folders.statusIfAllowed(Folders.child(parent, name)) != null) {
                    names.add(name);
                }
            }
            refuse(parent, names);
        }
    }

    private static void refuse(Path folder, Set<String> names) throws IOException {
        String kind = kindOf(folder, names);
        if (kind == null) {
            return;
        }
        String remedy = "Millrace does not read this format: export a snapshot as plain Parquet.";
        if (names.contains(DELTA)) {
            remedy = TableFormats.installed().stream()
                            .anyMatch(format -> format.marker().equals(DELTA))
                    ? "Give its folder as the only path, and choose partitions with a filter."
                    : "Add the module millrace-delta to the class path to read it.";
        }
        throw new DatasetException(InputFile.nameOf(folder) + " is " + kind
                + " table, whose loose files may hold deleted or uncommitted rows. " + remedy);
    }

    private static @Nullable String kindOf(Path folder, Set<String> names) throws IOException {
        if (names.contains(DELTA)) {
            return "a Delta";
        } else if (names.contains(HUDI) || names.stream().anyMatch(name -> name.startsWith(HUDI_PARTITION))) {
            return "a Hudi";
        } else if (names.containsAll(PAIMON)) {
            return "a Paimon";
        }
        FileStatus metadata = names.contains(ICEBERG) ? Folders.statusOf(Folders.child(folder, ICEBERG)) : null;
        boolean iceberg = metadata != null
                && metadata.isDir()
                && Folders.children(metadata.getPath()).stream()
                        .anyMatch(file ->
                                file.getPath().getName().matches(".*\\.metadata\\.json(\\.gz)?|version-hint\\.text"));
        return iceberg ? "an Iceberg" : null;
    }
}
