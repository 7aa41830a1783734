package io.millrace.cli.internal.convert;

import io.millrace.cli.internal.job.EmbeddedFlink;
import io.millrace.cli.internal.job.LocalSink;
import io.millrace.cli.internal.job.ReadJob;
import io.millrace.cli.internal.options.ReadCommand;
import io.millrace.cli.internal.terminal.Interruption;
import io.millrace.cli.internal.terminal.ProgressBar;
import io.millrace.cli.internal.terminal.Terminal;
import io.millrace.serializers.TensorTypes;
import io.millrace.serializers.internal.recorded.RecordedCodec;
import io.millrace.sink.internal.DatasetSink;
import io.millrace.sink.internal.WriteOptions;
import io.millrace.sink.internal.WriteSpec;
import io.millrace.sink.internal.WriteSpecs;
import io.millrace.source.internal.ReadOptions;
import io.millrace.splits.internal.discovery.Notices;
import io.millrace.splits.internal.plan.DatasetRead;
import io.millrace.splits.internal.plan.ReadSpec;
import io.millrace.tensors.LastBatch;
import io.millrace.tensors.TensorBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Reads a dataset and writes it through the sink, in parallel and in order. */
@Command(
        name = "convert",
        customSynopsis = "millrace convert [OPTIONS] DATASET... OUT_DIR",
        description =
                "Writes the rows, in their order, as a dataset of native tensors that is laid out for fast shuffled reading.")
public final class ConvertCommand extends ReadCommand {
    private final Terminal terminal;

    @Parameters(
            arity = "1..*",
            paramLabel = "DATASET... OUT_DIR",
            hideParamSyntax = true,
            description = "Files, folders or globs, and then the folder to write.")
    List<String> arguments = new ArrayList<>();

    public ConvertCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    protected List<ConfigOption<?>> ownOptions() {
        return WriteOptions.ALL;
    }

    @Override
    protected List<String> locations() {
        return arguments;
    }

    @Override
    protected void run(Configuration options) throws Exception {
        if (arguments.size() < 2) {
            throw new IllegalArgumentException("convert needs a dataset and then the folder to write.");
        }
        String out = arguments.get(arguments.size() - 1);
        WriteOptions.check(options);
        if (out.equals("-")) {
            throw new IllegalArgumentException("convert writes a folder. 'millrace export' writes to standard output.");
        }
        if (options.get(ReadOptions.EPOCHS) == ReadSpec.ENDLESS) {
            throw new IllegalArgumentException("Endless epochs would never finish " + out + ".");
        }
        List<String> paths = arguments.subList(0, arguments.size() - 1);
        Notices notices = ReadJob.noticesFor(terminal);
        boolean steps = ReadJob.plansSteps(options) || options.get(ReadOptions.LAST_BATCH) != LastBatch.KEEP;
        ReadJob job = ReadJob.of(paths, options, steps, terminal, notices);
        if (job.reads().stream().anyMatch(read -> read.origin() == DatasetRead.SchemaOrigin.SAMPLE)
                && !KeptCells.of(job).isEmpty()) {
            // A file beyond the sample may hold cells of another codec.
            job = ReadJob.of(paths, options.set(ReadOptions.MERGE_ALL_SCHEMAS, true), steps, terminal, notices);
        }
        Map<String, RecordedCodec> kept = KeptCells.of(job);
        if (!kept.isEmpty()) {
            job = ReadJob.of(paths, KeptCells.undecoded(options, kept.keySet()), steps, terminal, notices);
        }
        WriteSpec spec = WriteSpecs.resolve(out, job.outputSchema(), options, Map.of(), kept);
        try (Interruption interruption = new Interruption();
                Destination destination = new Destination(spec)) {
            destination.checkAgainst(job);
            String before = destination.describe();
            OrderedRead read = OrderedRead.of(job);
            try {
                long rows = write(read, spec);
                terminal.messages()
                        .println(Terminal.printable(
                                        String.format(Locale.ROOT, "Wrote %,d rows to %s%s.", rows, spec.name(), before)
                                                + (kept.isEmpty()
                                                        ? ""
                                                        : " Still encoded: " + String.join(", ", kept.keySet()) + "."))
                                + job.losses(read.dropped(), read.rows() - rows));
            } catch (InterruptedException e) {
                // The JVM ends as soon as this is cleaned up, so it cannot be left to the caller to say.
                terminal.messages()
                        .println("millrace: Interrupted "
                                + (destination.hasNewFiles()
                                        ? "after the commit had begun. Look at the dataset before writing it again."
                                        : "before the commit. No data has changed."));
            }
        }
    }

    private long write(OrderedRead read, WriteSpec spec) throws Exception {
        LongAdder rows = new LongAdder();
        try (ProgressBar progress = new ProgressBar(terminal, "convert", read.rows());
                LocalSink<TensorBatch> counter = new LocalSink<>(batch -> {
                    rows.add(batch.rowCount());
                    progress.advance(batch.rowCount());
                });
                EmbeddedFlink flink = new EmbeddedFlink(read.readers(), new Configuration())) {
            StreamExecutionEnvironment env = flink.newEnvironment();
            DataStream<TensorBatch> batches = env.fromSource(
                    read.source(), WatermarkStrategy.noWatermarks(), "Millrace", TensorTypes.batches(read.schema()));
            batches.sinkTo(DatasetSink.ofBatches(spec));
            batches.sinkTo(counter);
            flink.submit(env).get();
        }
        return rows.sum();
    }
}
