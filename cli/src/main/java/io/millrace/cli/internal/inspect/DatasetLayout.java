package io.millrace.cli.internal.inspect;

import io.millrace.cli.internal.job.ReadJob;
import io.millrace.serializers.DatasetException;
import io.millrace.serializers.internal.binding.ColumnSource;
import io.millrace.serializers.internal.footer.ChunkInfo;
import io.millrace.serializers.internal.footer.RowGroupInfo;
import io.millrace.serializers.internal.schema.Node;
import io.millrace.splits.internal.discovery.ListedFile;
import io.millrace.splits.internal.plan.BoundFile;
import io.millrace.splits.internal.plan.RowCount;
import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.filter.Verdict;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.values.Scalars;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToLongFunction;

/**
 * What a dataset's footers say of the columns that are read.
 *
 * @param files those that the filter's partitions leave
 * @param count the rows that the job keeps
 * @param groups the row groups that may hold one of them
 * @param prunedGroups how many others the filter rules out in those files
 */
public record DatasetLayout(List<ListedFile> files, RowCount count, List<Group> groups, long prunedGroups) {
    /**
     * One row group.
     *
     * @param rows its rows
     * @param storedBytes of the columns that are read, in the file
     * @param decodedBytes of those columns, estimated as batches would hold them
     * @param codecs their compression
     * @param meanLengths for each plain list of numbers whose values divide evenly among the rows, the quotient
     */
    public record Group(
            long rows, long storedBytes, long decodedBytes, Set<String> codecs, Map<String, Long> meanLengths) {}

    public static DatasetLayout scan(ReadJob job) {
        List<DatasetLayout> parts = job.scan(DatasetLayout::of);
        return new DatasetLayout(
                parts.stream().flatMap(part -> part.files.stream()).toList(),
                RowCount.sum(parts.stream().map(DatasetLayout::count).toList()),
                parts.stream().flatMap(part -> part.groups.stream()).toList(),
                parts.stream().mapToLong(DatasetLayout::prunedGroups).sum());
    }

    private static DatasetLayout of(BoundFile file) {
        List<Group> groups = new ArrayList<>();
        long pruned = 0;
        for (int i = 0; i < file.verdicts().size(); i++) {
            RowGroupInfo group = file.footer().rowGroups().get(i);
            if (file.verdicts().get(i) != Verdict.NONE) {
                groups.add(describe(file, group));
            } else if (group.rows() > 0) {
                pruned++;
            }
        }
        return new DatasetLayout(List.of(file.listed()), file.count(), groups, pruned);
    }

    private static Group describe(BoundFile file, RowGroupInfo group) {
        long stored = 0;
        long decoded = 0;
        Set<String> codecs = new TreeSet<>();
        Map<String, Long> meanLengths = new LinkedHashMap<>();
        for (ColumnSource.Stored column : file.binding().stored()) {
            ColumnType type = column.spec().type();
            long bytes = 0;
            for (Node.Leaf leaf : column.node().leaves()) {
                ChunkInfo chunk = group.chunks().get(leaf.index());
                if (chunk.obstacle() != null) {
                    throw new DatasetException(file.listed().name() + ", column '" + leaf.path() + "': "
                            + chunk.obstacle().get().getMessage());
                }
                int width = Layouts.width(leaf.type());
                stored += chunk.length();
                bytes += width == Layouts.VARIABLE
                        ? chunk.uncompressedLength() + 4 * chunk.entries()
                        : width * chunk.entries();
                codecs.add(chunk.codec().name().toLowerCase(Locale.ROOT));
                if (type instanceof ListType list
                        && column.decoding() == null
                        && Scalars.isNumber(list.element())
                        && chunk.entries() % group.rows() == 0
                        && chunk.entries() > group.rows()) {
                    meanLengths.put(column.spec().name(), chunk.entries() / group.rows());
                }
            }
            boolean sized =
                    type instanceof TensorType tensor && tensor.isFixed() && Layouts.width(tensor.element()) > 0;
            decoded += sized ? Layouts.leastBytes(type) * group.rows() : bytes;
        }
        return new Group(group.rows(), stored, decoded, codecs, meanLengths);
    }

    public long sum(ToLongFunction<Group> measure) {
        return groups.stream().mapToLong(measure).sum();
    }

    /** The least, the median and the greatest. */
    public List<Long> spread(ToLongFunction<Group> measure) {
        long[] sorted = groups.stream().mapToLong(measure).sorted().toArray();
        return sorted.length == 0
                ? List.of(0L, 0L, 0L)
                : List.of(sorted[0], sorted[sorted.length / 2], sorted[sorted.length - 1]);
    }

    public List<String> codecs() {
        return groups.stream()
                .flatMap(group -> group.codecs().stream())
                .distinct()
                .sorted()
                .toList();
    }
}
