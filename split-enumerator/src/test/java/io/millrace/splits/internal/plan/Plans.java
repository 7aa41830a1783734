package io.millrace.splits.internal.plan;

import io.millrace.serializers.fixtures.Ids;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Plans over files that exist only by name. */
public final class Plans {
    private Plans() {}

    public static ReadSpec spec(int epochs, Long seed) {
        return new ReadSpec(List.of("file:/d"), Ids.SCHEMA, Map.of(), epochs, seed);
    }

    /** One file for each array of row counts, named {@code file:/d/0} and so on. */
    public static List<PlannedFile> files(long[]... groupRows) {
        List<PlannedFile> files = new ArrayList<>();
        int groups = 0;
        for (long[] rows : groupRows) {
            files.add(new PlannedFile(
                    new DataFile("file:/d/" + files.size(), 300, 90, 0x01020304, Map.of(), null), groups, rows));
            groups += rows.length;
        }
        return files;
    }

    public static List<RowSplit> drain(EpochPlan plan) {
        return Stream.generate(plan::next).takeWhile(Objects::nonNull).toList();
    }
}
