package io.millrace.serializers.internal.footer;

import io.millrace.serializers.internal.schema.FileSchema;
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
public record Footer(FileSchema schema, List<RowGroupInfo> rowGroups, int length, int checksum) {}
