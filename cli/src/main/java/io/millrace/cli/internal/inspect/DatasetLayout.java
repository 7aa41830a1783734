package io.millrace.cli.internal.inspect;

import io.millrace.cli.internal.job.ReadJob;
import io.millrace.serializers.DatasetException;
import io.millrace.serializers.internal.footer.ChunkInfo;
import io.millrace.serializers.internal.footer.RowGroupInfo;
import io.millrace.serializers.internal.schema.Node;
import io.millrace.serializers.internal.schema.Projection;
import io.millrace.source.internal.ReadOptions;
import io.millrace.splits.internal.discovery.FileLister;
import io.millrace.splits.internal.discovery.FooterScan;
import io.millrace.splits.internal.discovery.ListedFile;
import io.millrace.splits.internal.plan.Planner;
import io.millrace.tensors.ListType;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.internal.layout.Layouts;
import io.millrace.tensors.internal.values.Scalars;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToLongFunction;

/**
 * What a dataset's footers say of the chosen columns.
 *
 * @param files how many there are
 * @param groups the row groups that have rows
 */
public record DatasetLayout(int files, List<Group> groups) {
    /**
     * One row group.
     *
     * @param rows its rows
     * @param storedBytes of the chosen columns, in the file
     * @param decodedBytes of the chosen columns, estimated as batches would hold them
     * @param codecs their compression
     * @param meanLengths for each plain list of numbers whose values divide evenly among the rows, the quotient
     */
    public record Group(
            long rows, long storedBytes, long decodedBytes, Set<String> codecs, Map<String, Long> meanLengths) {}

    public static DatasetLayout scan(ReadJob job) {
        List<ListedFile> files = FileLister.list(job.spec().locations());
        List<List<Group>> groups = FooterScan.map(files, ReadOptions.readerMemory(job.options()), (file, footer) -> {
            Projection projection = Planner.project(job.spec(), file.name(), footer);
            return footer.rowGroups().stream()
                    .filter(group -> group.rows() > 0)
                    .map(group -> describe(file, group, projection))
                    .toList();
        });
        return new DatasetLayout(
                files.size(), groups.stream().flatMap(List::stream).toList());
    }

    private static Group describe(ListedFile file, RowGroupInfo group, Projection projection) {
        long stored = 0;
        long decoded = 0;
        Set<String> codecs = new TreeSet<>();
        Map<String, Long> meanLengths = new LinkedHashMap<>();
        for (int i = 0; i < projection.nodes().size(); i++) {
            TensorField field = projection.schema().fields().get(i);
            for (Node.Leaf leaf : projection.nodes().get(i).leaves()) {
                ChunkInfo chunk = group.chunks().get(leaf.index());
                if (chunk.obstacle() != null) {
                    throw new DatasetException(file.name() + ", column '" + leaf.path() + "': " + chunk.obstacle());
                }
                int width = Layouts.width(leaf.type());
                stored += chunk.length();
                decoded += width == Layouts.VARIABLE
                        ? chunk.uncompressedLength() + 4 * chunk.entries()
                        : width * chunk.entries();
                codecs.add(chunk.codec().name().toLowerCase(Locale.ROOT));
                if (field.type() instanceof ListType list
                        && Scalars.isNumber(list.element())
                        && chunk.entries() % group.rows() == 0
                        && chunk.entries() > group.rows()) {
                    meanLengths.put(field.name(), chunk.entries() / group.rows());
                }
            }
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
