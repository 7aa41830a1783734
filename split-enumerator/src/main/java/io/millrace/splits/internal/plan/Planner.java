package io.millrace.splits.internal.plan;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.internal.footer.Footer;
import io.millrace.serializers.internal.footer.RowGroupInfo;
import io.millrace.serializers.internal.schema.Projection;
import io.millrace.splits.internal.discovery.FileLister;
import io.millrace.splits.internal.discovery.FooterScan;
import java.util.ArrayList;
import java.util.List;

/** Lists a dataset and reads its footers. It blocks, so it never runs on the coordinator's thread. */
public final class Planner {
    private Planner() {}

    /** The files, each checked against the schema. */
    public static List<PlannedFile> plan(ReadSpec spec, long memoryLimit) {
        List<PlannedFile> scanned = FooterScan.map(FileLister.list(spec.locations()), memoryLimit, (file, footer) -> {
            project(spec, file.name(), footer);
            long[] rows =
                    footer.rowGroups().stream().mapToLong(RowGroupInfo::rows).toArray();
            return new PlannedFile(new DataFile(file.path().toString(), file.length(), footer.checksum()), 0, rows);
        });
        List<PlannedFile> files = new ArrayList<>(scanned.size());
        int groups = 0;
        for (PlannedFile file : scanned) {
            files.add(new PlannedFile(file.file(), groups, file.groupRows()));
            groups = Math.addExact(groups, file.groupRows().length);
        }
        return files;
    }

    /** Matches a file to the schema, or refuses it. */
    public static Projection project(ReadSpec spec, String fileName, Footer footer) {
        Projection projection = Projection.of(spec.schema(), footer.schema(), fileName);
        for (String name : spec.allColumns() ? footer.schema().columnNames() : List.<String>of()) {
            if (!spec.schema().contains(name)) {
                throw new DatasetException(fileName + " has the column '" + name
                        + "', which the dataset's first file lacks. Choose the columns to read.");
            }
        }
        return projection;
    }
}
