package io.millrace.source;

import io.millrace.serializers.fixtures.Ids;
import io.millrace.serializers.fixtures.RemoteFileSystem;
import io.millrace.serializers.internal.binding.ColumnSpec;
import io.millrace.serializers.internal.io.ReadCounters;
import io.millrace.source.internal.ReadOptions;
import io.millrace.source.internal.ReadSpecs;
import io.millrace.source.internal.StepReads;
import io.millrace.source.internal.reader.Fetched;
import io.millrace.source.internal.reader.RangeDecoder;
import io.millrace.source.internal.steps.LocalPlanning;
import io.millrace.source.internal.steps.StepDecoder;
import io.millrace.splits.internal.discovery.Notices;
import io.millrace.splits.internal.plan.DatasetRead;
import io.millrace.splits.internal.plan.EpochPlan;
import io.millrace.splits.internal.plan.PlanProgress;
import io.millrace.splits.internal.plan.Planner;
import io.millrace.splits.internal.plan.RowSplit;
import io.millrace.splits.internal.steps.StepRead;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorSchema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;

/** Plans and decodes a dataset on the caller's thread, and keeps what it was told and what it cost. */
final class DirectRead {
    final List<String> warnings = new ArrayList<>();
    final Notices notices = new Notices(warnings::add);
    final ReadCounters counters = new ReadCounters();

    private final List<String> paths;
    private final Configuration options = new Configuration();
    private UnaryOperator<DatasetRead> change = read -> read;

    DirectRead(Path... paths) {
        this(Stream.of(paths).map(Path::toString).toList());
    }

    private DirectRead(List<String> paths) {
        this.paths = paths;
    }

    /** One whose traffic {@link RemoteFileSystem} counts, that of planning included. */
    static DirectRead remote(Path path) {
        return new DirectRead(List.of(RemoteFileSystem.pathOf(path).toString()));
    }

    <T> DirectRead with(ConfigOption<T> option, T value) {
        options.set(option, value);
        return this;
    }

    DirectRead where(String condition) {
        return with(ReadOptions.WHERE, condition);
    }

    DirectRead columns(String... choices) {
        return with(ReadOptions.COLUMNS, List.of(choices));
    }

    /** Reads other columns than the options give, as a table source does. */
    DirectRead returning(Function<DatasetRead, List<ColumnSpec>> columns) {
        change = read -> read.withColumns(columns.apply(read));
        return this;
    }

    /** Planned steps, with one reader's bytes counted. */
    List<TensorBatch> steps() {
        StepRead asked = StepReads.resolve(paths, options, notices);
        List<DatasetRead> changed = asked.datasets().stream().map(change).toList();
        StepRead read = changed.equals(asked.datasets()) ? asked : StepReads.of(changed, options, notices);
        List<TensorBatch> batches = new ArrayList<>();
        try (StepDecoder decoder = new StepDecoder(read, options, counters)) {
            decoder.decodeAll(LocalPlanning.plan(read, options, notices, new LocalPlanning.Progress() {}))
                    .forEachRemaining(batches::add);
        }
        return batches;
    }

    TensorSchema schema() {
        return resolve().spec().schema();
    }

    List<RowSplit> splits() {
        return splits(resolve());
    }

    List<TensorBatch> batches() {
        DatasetRead read = resolve();
        List<TensorBatch> batches = new ArrayList<>();
        try (RangeDecoder decoder = new RangeDecoder(read, options, counters)) {
            for (RowSplit split : splits(read)) {
                for (RowSplit rest = split; rest.currentRange() != null; ) {
                    Fetched fetched = decoder.read(rest);
                    batches.add(fetched.batch());

                    rest = fetched.after();
                }
            }
        }
        return batches;
    }

    List<Long> ids() {
        return Ids.of(batches());
    }

    List<Object> values(String column) {
        return values(batches(), column);
    }

    static List<Object> values(List<TensorBatch> batches, String column) {
        return batches.stream()
                .flatMap(batch -> IntStream.range(0, batch.rowCount()).mapToObj(batch.column(column)::get))
                .toList();
    }

    DatasetRead resolve() {
        return change.apply(ReadSpecs.resolve(paths, options, notices));
    }

    private List<RowSplit> splits(DatasetRead read) {
        EpochPlan plan = new EpochPlan(read.spec(), PlanProgress.start(Planner.plan(read, 1 << 26, notices)));
        return Stream.generate(plan::next).takeWhile(Objects::nonNull).toList();
    }
}
