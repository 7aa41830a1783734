package io.millrace.splits.internal.plan;

import io.millrace.serializers.internal.footer.FooterLayout;
import io.millrace.splits.internal.tables.Deletions;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A file as it was when it was planned. Its length and its footer's checksums show if it has been replaced since.
 *
 * @param path qualified
 * @param length its bytes
 * @param footer how to read its schema
 * @param partition the text of the partition values that the job reads
 * @param deletions the rows that its table has deleted from it, if any
 */
public record DataFile(
        String path,
        long length,
        FooterLayout footer,
        Map<String, String> partition,
        @Nullable Deletions deletions) {}
