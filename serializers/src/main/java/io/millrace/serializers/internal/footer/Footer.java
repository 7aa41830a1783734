package io.millrace.serializers.internal.footer;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.schema.FileSchema;
import io.millrace.serializers.internal.schema.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a reader needs of a file's footer.
 *
 * @param schema the columns
 * @param rowGroups the row groups, in the file's order
 * @param arrowSchema what Arrow's writers add, in base64, if the file has it
 * @param length the bytes of the footer
 * @param checksum of the footer's bytes; with the file's length it tells a replaced file from a copied one
 */
public record Footer(
        FileSchema schema,
        List<RowGroupInfo> rowGroups,
        @Nullable String arrowSchema,
        int length,
        int checksum) {
    private static final ChunkInfo LEFT_OUT = ChunkInfo.unreadable(() -> new BadDataException("it was not selected."));

    public long rows() {
        return rowGroups.stream().mapToLong(RowGroupInfo::rows).sum();
    }

    /** A copy that knows only where the chunks of these leaves lie, and so takes less memory to keep. */
    public Footer keeping(List<Node.Leaf> leaves) {
        List<RowGroupInfo> kept = new ArrayList<>(rowGroups.size());
        for (RowGroupInfo group : rowGroups) {
            List<ChunkInfo> chunks =
                    new ArrayList<>(Collections.nCopies(group.chunks().size(), LEFT_OUT));
            leaves.forEach(leaf ->
                    chunks.set(leaf.index(), group.chunks().get(leaf.index()).withoutStatistics()));
            kept.add(new RowGroupInfo(group.firstRow(), group.rows(), chunks));
        }
        return new Footer(schema, kept, null, length, checksum);
    }
}
