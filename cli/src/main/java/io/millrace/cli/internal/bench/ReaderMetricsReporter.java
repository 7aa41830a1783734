package io.millrace.cli.internal.bench;

import io.millrace.source.internal.reader.ReaderMetrics;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/** A Flink metric reporter that keeps the readers' metrics, so that {@code bench} says what a dashboard would. */
public final class ReaderMetricsReporter implements MetricReporterFactory, MetricReporter {
    private static final String BYTES = "numBytesIn";
    private static final Set<String> WANTED =
            Set.of(BYTES, ReaderMetrics.IO_TIME, ReaderMetrics.DECODE_TIME, ReaderMetrics.BACK_PRESSURE_TIME);
    /** Flink makes the reporter itself, so the command finds the metrics here. */
    private static final Queue<Map.Entry<String, Metric>> SEEN = new ConcurrentLinkedQueue<>();

    /** The settings that make a cluster use this reporter. */
    public static Configuration settings() {
        Configuration settings = new Configuration();
        settings.setString("metrics.reporter.bench.factory.class", ReaderMetricsReporter.class.getName());
        return settings;
    }

    /** The totals of all readers that have started since the last call. */
    public static TimeSpent drain() {
        TimeSpent totals = peek();
        SEEN.clear();
        return totals;
    }

    /** Those totals so far, while the readers run. */
    public static TimeSpent peek() {
        Map<String, Double> sums = new HashMap<>();
        for (Map.Entry<String, Metric> entry : SEEN) {
            Object value = entry.getValue() instanceof Counter counter
                    ? (Object) counter.getCount()
                    : ((Gauge<?>) entry.getValue()).getValue();
            sums.merge(entry.getKey(), ((Number) value).doubleValue(), Double::sum);
        }
        return new TimeSpent(
                Math.round(sums.getOrDefault(BYTES, 0.0)),
                sums.getOrDefault(ReaderMetrics.IO_TIME, 0.0),
                sums.getOrDefault(ReaderMetrics.DECODE_TIME, 0.0),
                sums.getOrDefault(ReaderMetrics.BACK_PRESSURE_TIME, 0.0));
    }

    @Override
    public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
        if (WANTED.contains(name)
                && group.getAllVariables().getOrDefault("<operator_name>", "").startsWith("Source")) {
            SEEN.add(Map.entry(name, metric));
        }
    }

    @Override
    public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {
        // They are read after the job has ended.
    }

    @Override
    public MetricReporter createMetricReporter(Properties properties) {
        return this;
    }

    @Override
    public void open(MetricConfig config) {}

    @Override
    public void close() {}
}
