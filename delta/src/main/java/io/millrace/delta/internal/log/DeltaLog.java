package io.millrace.delta.internal.log;

import io.delta.kernel.Snapshot;
import io.delta.kernel.TableManager;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.utils.FileStatus;
import io.millrace.delta.internal.Refusal;
import io.millrace.delta.internal.io.LogFolder;
import io.millrace.delta.internal.schema.ColumnMapping;
import io.millrace.delta.internal.schema.DeltaTypes;
import io.millrace.serializers.DatasetException;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.splits.internal.discovery.Folders;
import io.millrace.splits.internal.tables.TableSnapshot;
import io.millrace.tensors.TensorSchema;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** Replays a table's log up to a version. */
public final class DeltaLog {
    public static final String FOLDER = "_delta_log";

    private DeltaLog() {}

    public static TableSnapshot open(Path table, @Nullable Long version) {
        try {
            Path root = table.makeQualified(table.getFileSystem());
            try (LogFolder log = new LogFolder(Folders.child(root, FOLDER))) {
                try {
                    return replay(root, log, new LogVersions(log.names()).choose(version));
                } catch (IOException | RuntimeException | StackOverflowError | OutOfMemoryError e) {
                    // Kernel recurses as deep as a schema goes, and allocates what a checkpoint's pages claim.
                    throw refuse(table, Failures.explain(e, log.lastOpened()), e);
                }
            }
        } catch (IOException e) {
            throw refuse(table, Failures.explain(e, null), e);
        }
    }

    private static TableSnapshot replay(Path root, LogFolder log, long version) throws IOException {
        Engine engine = DefaultEngine.create(log);
        Snapshot snapshot =
                TableManager.loadSnapshot(root.toString()).atVersion(version).build(engine);
        ReaderFeatures.check(snapshot);
        for (FileStatus commit : snapshot.getLogSegment().getDeltas()) {
            // Kernel would take it for a commit that changed nothing.
            if (commit.getSize() == 0) {
                throw new Refusal("its log is damaged: " + new Path(commit.getPath()).getName() + " is empty.");
            }
        }
        TensorSchema schema = DeltaTypes.schemaOf(snapshot.getSchema());
        ColumnMapping mapping = ColumnMapping.of(snapshot.getTableProperties());
        Map<String, String> keys = mapping.storedNames(snapshot.getSchema(), snapshot.getPartitionColumnNames());
        return new DeltaSnapshot(
                version,
                schema,
                List.copyOf(keys.keySet()),
                mapping.storedFields(snapshot.getSchema()),
                new LiveFiles(root, keys).list(snapshot, engine));
    }

    private static DatasetException refuse(Path table, String reason, Throwable cause) {
        String name = InputFile.nameOf(table).replaceFirst("(?<=.)/$", "");
        return new DatasetException("The Delta table " + name + " cannot be read: " + reason, cause);
    }
}
