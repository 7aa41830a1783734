package io.millrace.delta.internal.deletions;

import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import io.millrace.delta.internal.Refusal;
import io.millrace.delta.internal.io.TablePaths;
import io.millrace.serializers.DatasetException;
import io.millrace.splits.internal.discovery.Folders;
import java.util.function.LongPredicate;
import org.apache.flink.core.fs.Path;

/**
 * Where the rows deleted from one file are listed. Savepoints hold its descriptor, which begins with a version:
 *
 * <pre>
 * 1 file OFFSET SIZE PATH
 * 1 inline SIZE Z85_TEXT
 * </pre>
 */
public sealed interface DeletionVector permits FileVector, InlineVector {
    String VERSION = "1";

    String descriptor();

    /** Reads the rows, which must be {@code count} in number, as a test of a row's number. */
    LongPredicate load(long count);

    /** The vector that a table's log describes. */
    static DeletionVector of(Path root, DeletionVectorDescriptor logged) {
        String text = logged.getPathOrInlineDv();
        int offset = logged.getOffset().orElse(0);
        int size = logged.getSizeInBytes();
        if (logged.getCardinality() < 0) {
            throw new Refusal("its log is damaged: a deletion vector claims " + logged.getCardinality() + " rows.");
        }
        return switch (logged.getStorageType()) {
            case "u" -> new FileVector(Folders.child(root, fileName(text)), offset, size);
            case "p" -> new FileVector(TablePaths.resolve(root, text), offset, size);
            case "i" -> {
                InlineVector inline = new InlineVector(size, text);
                // A reader could not say which table a damaged one belongs to.
                try {
                    inline.load(logged.getCardinality());
                } catch (DatasetException e) {
                    throw new Refusal(String.valueOf(e.getMessage()));
                }
                yield inline;
            }
            default ->
                throw new Refusal("a deletion vector has the storage type '" + logged.getStorageType()
                        + "', which Millrace does not support.");
        };
    }

    static DeletionVector parse(String descriptor) {
        String[] parts = descriptor.split(" ", 5);
        if (!parts[0].equals(VERSION)) {
            throw new DatasetException("The state describes a deletion vector in version " + parts[0]
                    + ", and this Millrace reads version " + VERSION + ". Restore it with the release that wrote it.");
        }
        return parts[1].equals("inline")
                ? new InlineVector(Integer.parseInt(parts[2]), parts[3])
                : new FileVector(new Path(parts[4]), Integer.parseInt(parts[2]), Integer.parseInt(parts[3]));
    }

    /** The log has a folder, which may be empty, and then a UUID in Z85. */
    private static String fileName(String text) {
        int folderEnd = text.length() - Base85Codec.ENCODED_UUID_LENGTH;
        if (folderEnd < 0) {
            throw new Refusal("its log is damaged: '" + text + "' names no deletion vector.");
        }
        return text.substring(0, folderEnd) + "/deletion_vector_" + Base85Codec.decodeUUID(text.substring(folderEnd))
                + ".bin";
    }
}
