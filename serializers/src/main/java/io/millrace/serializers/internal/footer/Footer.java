package io.millrace.serializers.internal.footer;

import io.millrace.serializers.internal.schema.FileSchema;
import io.millrace.serializers.internal.schema.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * What a reader needs of a file's footer.
 *
 * @param schema the columns
 * @param rowGroups the row groups, in the file's order
 *
 * @param length the bytes of the footer
 * @param checksum of the footer's bytes; with the file's length it tells a replaced file from a copied one
 */
public record Footer(FileSchema schema, List<RowGroupInfo> rowGroups, int length, int checksum) {
    private static final ChunkInfo LEFT_OUT =
            new ChunkInfo(0, 0, 0, 0, org.apache.parquet.format.CompressionCodec.UNCOMPRESSED, "it was not selected.");

    /** A copy that knows the chunks of these leaves alone, and so takes less memory to keep. */
    public Footer keeping(List<Node.Leaf> leaves) {
        List<RowGroupInfo> kept = new ArrayList<>(rowGroups.size());
        for (RowGroupInfo group : rowGroups) {
            List<ChunkInfo> chunks =
                    new ArrayList<>(Collections.nCopies(group.chunks().size(), LEFT_OUT));
            leaves.forEach(leaf -> chunks.set(leaf.index(), group.chunks().get(leaf.index())));
            kept.add(new RowGroupInfo(group.rows(), chunks));
        }
        return new Footer(schema, kept, length, checksum);
    }
}
