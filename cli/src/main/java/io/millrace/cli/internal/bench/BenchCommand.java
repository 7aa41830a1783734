package io.millrace.cli.internal.bench;

import io.millrace.cli.internal.inspect.DatasetLayout;
import io.millrace.cli.internal.job.EmbeddedFlink;
import io.millrace.cli.internal.job.LocalSink;
import io.millrace.cli.internal.job.ReadJob;
import io.millrace.cli.internal.options.ReadCommand;
import io.millrace.cli.internal.terminal.ProgressBar;
import io.millrace.cli.internal.terminal.Terminal;
import io.millrace.source.internal.ReadOptions;
import io.millrace.tensors.LastBatch;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.internal.text.Sizes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the job several times on one cluster, into a sink that only counts. */
@Command(name = "bench", description = "Measures the rate of reading, and says what limits it.")
public final class BenchCommand extends ReadCommand {
    private static final int LEAST_PASSES = 3;
    private static final int MOST_PASSES = 21;
    private static final double ENOUGH_SECONDS = 15;

    private final Terminal terminal;

    @Parameters(arity = "1..*", paramLabel = "DATASET", description = "Files, folders or globs.")
    List<String> paths = new ArrayList<>();

    @Option(names = "--json", description = "Prints one JSON object.")
    boolean json;

    @Option(
            names = "--passes",
            paramLabel = "N",
            description =
                    "The passes that are measured, after one that warms up. By default 3 to 21, as many as fit in 15 seconds.")
    @Nullable
    Integer warmPasses;

    public BenchCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    protected void run(Configuration options) throws Exception {
        ReadJob job = ReadJob.of(paths, options, terminal);
        if (warmPasses != null && warmPasses < 1) {
            throw new IllegalArgumentException("--passes is " + warmPasses + ", and must be at least 1.");
        } else if (job.isEndless()) {
            throw new IllegalArgumentException("A pass of endless epochs cannot be measured. Give --epochs a number.");
        }
        DatasetLayout layout = DatasetLayout.scan(job);
        long rows = layout.count().exact() ? layout.count().rows() * job.spec().epochs() : -1;
        List<Tally.Pass> passes = new ArrayList<>();
        try (EmbeddedFlink flink = new EmbeddedFlink(job.parallelism(), ReaderMetricsReporter.settings())) {
            passes.add(measure(flink, job, "warm-up", rows));
            ReaderMetricsReporter.drain();
            while (needsAnother(passes.subList(1, passes.size()))) {
                passes.add(measure(flink, job, "pass " + passes.size(), rows));
            }
        }
        report(job, layout, passes, ReaderMetricsReporter.drain(), rows);
    }

    /** Short passes vary, and the compiler is still at work during the first few, so it takes more of them. */
    private boolean needsAnother(List<Tally.Pass> warm) {
        if (warmPasses != null) {
            return warm.size() < warmPasses;
        }
        return warm.size() < LEAST_PASSES
                || (warm.size() < MOST_PASSES
                        && warm.stream().mapToDouble(Tally.Pass::seconds).sum() < ENOUGH_SECONDS);
    }

    private Tally.Pass measure(EmbeddedFlink flink, ReadJob job, String label, long rows) {
        try (ProgressBar progress = new ProgressBar(terminal, label, rows)) {
            BatchTally tally = new BatchTally(job, progress);
            try (LocalSink<TensorBatch> sink = new LocalSink<>(tally)) {
                StreamExecutionEnvironment env = flink.newEnvironment();
                job.stream(env).sinkTo(sink);
                flink.submit(env).join();
            }
            return tally.pass();
        }
    }

    private void report(ReadJob job, DatasetLayout layout, List<Tally.Pass> passes, TimeSpent time, long storedRows)
            throws IOException {
        // Which rows are dropped depends on which subtask read which row group.
        boolean drops = job.options().get(ReadOptions.LAST_BATCH) == LastBatch.DROP;
        long rate = Tally.warmRate(passes, !drops);
        boolean countsDropped = drops && storedRows >= 0;
        Tally.Pass cold = passes.get(0);
        long bytes = time.bytes() / (passes.size() - 1);
        int cores = Runtime.getRuntime().availableProcessors();
        List<Tally.Pass> warm = passes.subList(1, passes.size());
        double busy = Math.min(
                1,
                warm.stream().mapToDouble(Tally.Pass::cpuSeconds).sum()
                        / warm.stream().mapToDouble(Tally.Pass::seconds).sum()
                        / cores);
        String verdict = time.verdict(job.parallelism(), cores, busy, layout, job.shuffles());
        boolean hasId = BatchTally.hasId(job.spec().schema());
        if (json) {
            Map<String, Object> report = new LinkedHashMap<>();
            report.put("rows", cold.rows());
            if (countsDropped) {
                report.put("rows_dropped", storedRows - cold.rows());
            }
            if (hasId) {
                report.put("id_sum", cold.idSum());
            }
            report.put("rows_per_second", rate);
            report.put("cold_rows_per_second", cold.rowsPerSecond());
            report.put(
                    "passes",
                    passes.stream().skip(1).map(Tally.Pass::rowsPerSecond).toList());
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
            report.put("limit", time.limit(busy));
            report.put("advice", verdict);
            terminal.printJson(report);
            return;
        }
        terminal.print(
                "Rate     %,d rows a second (median of %d passes; the cold first pass: %,d)",
                rate, passes.size() - 1, cold.rowsPerSecond());
        terminal.print(
                "A pass   %,d rows%s, %s read%s",
                cold.rows(),
                countsDropped ? " (" + (storedRows - cold.rows()) + " dropped)" : "",
                Sizes.format(bytes),
                hasId ? ", id sum " + cold.idSum() : "");
        terminal.print(
                "Readers  %.0f%% storage, %.0f%% decoding, %.0f%% waiting for the consumer",
                100 * time.share(time.storage()), 100 * time.share(time.decoding()), 100 * time.share(time.consumer()));
        terminal.print("Cores    %.0f%% of %d in use", 100 * busy, cores);
        terminal.print(verdict);
    }
}
