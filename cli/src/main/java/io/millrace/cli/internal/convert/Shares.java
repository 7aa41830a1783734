package io.millrace.cli.internal.convert;

import static java.util.Objects.requireNonNull;

import io.millrace.splits.internal.enumerator.EnumeratorState;
import io.millrace.splits.internal.enumerator.StepState;
import io.millrace.splits.internal.plan.EpochPlan;
import io.millrace.splits.internal.plan.PlanProgress;
import io.millrace.splits.internal.plan.PlannedFile;
import io.millrace.splits.internal.plan.ReadSpec;
import io.millrace.splits.internal.plan.RowSplit;
import io.millrace.splits.internal.state.EnumeratorStateSerializer;
import io.millrace.splits.internal.state.StepStateSerializer;
import io.millrace.splits.internal.steps.CountedPlan;
import io.millrace.splits.internal.steps.SplitCutter;
import io.millrace.splits.internal.steps.StepRead;
import io.millrace.splits.internal.steps.StepSplit;
import io.millrace.splits.internal.steps.Work;
import java.io.IOException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A job's splits, cut into one unbroken run for each reader. The sink's files sort by subtask, so they then hold the rows
 * in the job's order. Readers that pull splits would deal them out by chance.
 */
sealed interface Shares<S> extends Serializable {
    /** Each reader's splits, in order, made as they are asked for. */
    List<Iterator<S>> open() throws IOException;

    /** Whole row groups, from a serialized state. A row group goes to the reader whose share of the rows has its middle. */
    record RowGroups(byte[] state, int readers) implements Shares<RowSplit> {
        static RowGroups of(ReadSpec spec, List<PlannedFile> files, int readers) throws IOException {
            return new RowGroups(
                    new EnumeratorStateSerializer()
                            .serialize(new EnumeratorState(spec, PlanProgress.start(files), List.of())),
                    readers);
        }

        @Override
        public List<Iterator<RowSplit>> open() throws IOException {
            EnumeratorStateSerializer serializer = new EnumeratorStateSerializer();
            EnumeratorState start = serializer.deserialize(serializer.getVersion(), state);
            long rows = splits(start).mapToLong(RowSplit::rows).sum();
            return IntStream.range(0, readers)
                    .mapToObj(reader -> {
                        AtomicLong before = new AtomicLong();
                        return splits(start)
                                .filter(split ->
                                        (before.getAndAdd(split.rows()) + split.rows() / 2) * readers / rows == reader)
                                .iterator();
                    })
                    .toList();
        }

        private static Stream<RowSplit> splits(EnumeratorState start) {
            EpochPlan plan = new EpochPlan(start.spec(), requireNonNull(start.progress()));
            return Stream.iterate(plan.next(), Objects::nonNull, last -> plan.next());
        }
    }

    /** Planned steps, from a serialized state. */
    record Steps(StepRead read, byte[] state, int readers) implements Shares<Work> {
        static Steps of(CountedPlan plan, int readers) throws IOException {
            return new Steps(
                    plan.read(),
                    new StepStateSerializer()
                            .serialize(new StepState(plan.read().checkpointSpec(), plan.datasets(), null)),
                    readers);
        }

        @Override
        public List<Iterator<Work>> open() throws IOException {
            StepStateSerializer serializer = new StepStateSerializer();
            CountedPlan plan = new CountedPlan(
                    read, serializer.deserialize(serializer.getVersion(), state).datasets(), null);
            long count = splits(new SplitCutter(plan)).count();
            return IntStream.range(0, readers)
                    .mapToObj(reader -> {
                        SplitCutter cutter = new SplitCutter(plan);
                        return splits(cutter)
                                .filter(split -> split.sequence() * readers / count == reader)
                                .<Work>map(cutter::fill)
                                .iterator();
                    })
                    .toList();
        }

        private static Stream<StepSplit> splits(SplitCutter cutter) {
            return Stream.iterate(
                    cutter.cut(0, cutter.firstBatch()),
                    Objects::nonNull,
                    last -> cutter.cut(last.sequence() + 1, last.to()));
        }
    }
}
