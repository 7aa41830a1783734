package io.millrace.source;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.serializers.fixtures.Ids;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.source.internal.BatchEmitter;
import io.millrace.source.internal.DatasetSource;
import io.millrace.source.internal.ReadSpecs;
import io.millrace.splits.internal.discovery.Notices;
import io.millrace.splits.internal.plan.DatasetRead;
import io.millrace.splits.internal.plan.PlannedFile;
import io.millrace.splits.internal.plan.Planner;
import io.millrace.splits.internal.plan.RowSplit;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.testutils.source.reader.SourceReaderTestBase;
import org.apache.flink.connector.testutils.source.reader.TestingReaderContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Flink's own tests for any reader, over a file that holds the integers from 0 to 99. */
class FlinkReaderContractTest extends SourceReaderTestBase<RowSplit> {
    private DatasetRead spec;
    private PlannedFile file;

    @BeforeEach
    void writeFile(@TempDir Path root) {
        ParquetFiles.ids(root.resolve("ids"), 0, totalNumRecords, NUM_RECORDS_PER_SPLIT);
        spec = ReadSpecs.resolve(List.of(root.toString()), new Configuration(), Notices.toLog());
        file = Planner.plan(spec, 1 << 20, Notices.toLog()).get(0);
    }

    @Override
    protected SourceReader<Integer, RowSplit> createReader() {
        BatchEmitter<Integer> ids =
                (batch, split, output) -> Ids.of(batch).forEach(id -> output.collect(id.intValue()));
        return new DatasetSource<>(spec, new Configuration(), ids).createReader(new TestingReaderContext());
    }

    @Override
    protected List<RowSplit> getSplits(int count, int rows, Boundedness boundedness) {
        assumeTrue(boundedness == Boundedness.BOUNDED, "Every split has a last row");
        return IntStream.range(0, count)
                .mapToObj(id -> getSplit(id, rows, boundedness))
                .toList();
    }

    @Override
    protected RowSplit getSplit(int id, int rows, Boundedness boundedness) {
        return new RowSplit(id, 0, List.of(file.range(id, 0, rows)), 0);
    }

    @Override
    protected long getNextRecordIndex(RowSplit split) {
        return split.position();
    }
}
