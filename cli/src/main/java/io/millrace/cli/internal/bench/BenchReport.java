package io.millrace.cli.internal.bench;

import io.millrace.cli.internal.inspect.DatasetLayout;
import io.millrace.cli.internal.job.ReadJob;
import io.millrace.cli.internal.terminal.Terminal;
import io.millrace.source.internal.ReadOptions;
import io.millrace.splits.internal.steps.CountedPlan;
import io.millrace.splits.internal.steps.ShuffleQuality;
import io.millrace.splits.internal.steps.SplitCutter;
import io.millrace.splits.internal.steps.StepSplit;
import io.millrace.tensors.LastBatch;
import io.millrace.tensors.internal.text.Sizes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the passes of a benchmark come to. */
final class BenchReport {
    private final List<Tally.Pass> warm;
    private final Tally.Pass cold;
    private final TimeSpent time;
    private final long rate;
    private final long bytes;
    private final int cores = Runtime.getRuntime().availableProcessors();
    private final double busy;
    private final double firstBatchMillis;
    private final boolean hasId;
    private final String verdict;
    private final @Nullable Long dropped;
    private final @Nullable ShuffleQuality quality;

    /** The first of the passes is the cold one, and the time is that of the others. */
    BenchReport(
            ReadJob job,
            @Nullable CountedPlan plan,
            DatasetLayout layout,
            List<Tally.Pass> passes,
            TimeSpent time,
            boolean buffers) {
        this.time = time;
        cold = passes.get(0);
        warm = passes.subList(1, passes.size());
        boolean drops = job.options().get(ReadOptions.LAST_BATCH) == LastBatch.DROP;
        // Without a plan, which rows are dropped depends on which subtask read which row group.
        rate = Tally.warmRate(passes, plan != null || !drops);
        bytes = time.bytes() / warm.size();
        busy = Math.min(
                1,
                warm.stream().mapToDouble(Tally.Pass::cpuSeconds).sum()
                        / warm.stream().mapToDouble(Tally.Pass::seconds).sum()
                        / cores);
        firstBatchMillis = Math.round(1e4
                        * warm.stream()
                                .mapToDouble(Tally.Pass::firstBatchSeconds)
                                .sorted()
                                .toArray()[warm.size() / 2])
                / 10.0;
        hasId = BatchTally.hasId(job.spec().schema());
        OptionalInt windows = plan == null
                ? OptionalInt.empty()
                : OptionalInt.of(countSplits(plan, Math.max(job.parallelism(), cores)));
        verdict = time.verdict(job.parallelism(), cores, busy, layout, windows, buffers);
        quality = plan != null && plan.read().order().shufflesRows() ? ShuffleQuality.of(plan) : null;
        if (drops && plan != null) {
            dropped = plan.schedule().droppedInAll();
        } else if (drops && layout.count().exact()) {
            dropped = layout.count().rows() * job.spec().epochs() - cold.rows();
        } else {
            dropped = null;
        }
    }

    private static int countSplits(CountedPlan plan, int most) {
        SplitCutter cutter = new SplitCutter(plan);
        int count = 0;
        for (StepSplit split = cutter.cut(0, cutter.firstBatch()); split != null && count < most; count++) {
            split = cutter.cut(0, split.to());
        }
        return count;
    }

    Map<String, Object> asJson() {
        Map<String, Object> report = new LinkedHashMap<>();
        report.put("rows", cold.rows());
        if (dropped != null) {
            report.put("dropped_rows", dropped);
        }
        if (hasId) {
            report.put("id_sum", cold.idSum());
        }
        report.put("rows_per_second", rate);
        report.put("cold_rows_per_second", cold.rowsPerSecond());
        report.put(
                "pass_rows_per_second",
                warm.stream().map(Tally.Pass::rowsPerSecond).toList());
        report.put("first_batch_seconds", Math.round(10 * firstBatchMillis) / 1e4);
        report.put("bytes_read", bytes);
        report.put(
                "time_shares",
                new TreeMap<>(Map.of(
                        "storage",
                        time.share(time.storage()),
                        "decoding",
                        time.share(time.decoding()),
                        "consumer",
                        time.share(time.consumer()))));
        report.put("cpu_busy", Math.round(100 * busy) / 100.0);
        if (quality != null) {
            report.put(
                    "shuffle_quality",
                    new TreeMap<>(Map.of(
                            "row_groups_per_batch",
                            Math.round(10 * quality.groupsPerBatch()) / 10.0,
                            "perfect",
                            Math.round(10 * quality.perfect()) / 10.0)));
        }
        report.put("limit", time.limit(busy));
        report.put("advice", verdict);
        return report;
    }

    void print(Terminal terminal) {
        terminal.print(
                "Rate     %,d rows a second (median of %d passes; the cold first pass: %,d)",
                rate, warm.size(), cold.rowsPerSecond());
        terminal.print(
                "A pass   %,d rows%s, %s read%s; the first batch after %.0f ms",
                cold.rows(),
                dropped != null ? " (" + dropped + " dropped)" : "",
                Sizes.format(bytes),
                hasId ? ", id sum " + cold.idSum() : "",
                firstBatchMillis);
        terminal.print(
                "Readers  %.0f%% storage, %.0f%% decoding, %.0f%% waiting for the consumer",
                100 * time.share(time.storage()), 100 * time.share(time.decoding()), 100 * time.share(time.consumer()));
        terminal.print("Cores    %.0f%% of %d in use", 100 * busy, cores);
        if (quality != null) {
            terminal.print(
                    "Shuffle  a batch has rows of %.1f row groups; a perfect shuffle's would have %.1f",
                    quality.groupsPerBatch(), quality.perfect());
        }
        terminal.print(verdict);
    }
}
