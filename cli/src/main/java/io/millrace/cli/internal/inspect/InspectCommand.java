package io.millrace.cli.internal.inspect;

import io.millrace.cli.internal.job.ReadJob;
import io.millrace.cli.internal.options.ReadCommand;
import io.millrace.cli.internal.terminal.Terminal;
import io.millrace.source.internal.ReadOptions;
import io.millrace.tensors.LastBatch;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.internal.text.Sizes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Describes a dataset from its footers, and from the first cells of its binary columns. */
@Command(
        name = "inspect",
        description = "Shows the schema, the sizes, the steps in an epoch, and advice on the layout.")
public final class InspectCommand extends ReadCommand {
    private final Terminal terminal;

    @Parameters(arity = "1..*", paramLabel = "DATASET", description = "Files, folders or globs.")
    List<String> paths = new ArrayList<>();

    @Option(names = "--json", description = "Prints one JSON object.")
    boolean json;

    public InspectCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    protected void run(Configuration options) throws IOException {
        ReadJob job = ReadJob.of(paths, options, terminal);
        DatasetLayout layout = DatasetLayout.scan(job);
        long rows = layout.count().rows();
        String about = layout.count().exact() ? "" : "at most ";
        int batchSize = options.get(ReadOptions.BATCH_SIZE);
        long steps = (options.get(ReadOptions.LAST_BATCH) == LastBatch.DROP ? rows : rows + batchSize - 1) / batchSize;
        if (json) {
            terminal.printJson(asJson(job, layout, steps));
            return;
        }
        terminal.printTable(Stream.concat(
                        Stream.of(List.of("column", "type")),
                        job.spec().schema().fields().stream()
                                .map(field -> List.of(field.name(), field.type().toString())))
                .toList());
        terminal.print("");
        terminal.printTable(List.of(
                List.of("Rows", about + count(rows)),
                List.of(
                        "Files",
                        count(layout.files().size())
                                + (job.read().tableVersion() == null
                                        ? ""
                                        : ", at table version " + job.read().tableVersion())
                                + unless(job.notices().skippedFiles(), "damaged and skipped")),
                List.of("Stored", Sizes.format(layout.sum(DatasetLayout.Group::storedBytes)) + " " + layout.codecs()),
                List.of("In memory", "about " + Sizes.format(layout.sum(DatasetLayout.Group::decodedBytes))),
                List.of(
                        "Row groups",
                        count(layout.groups().size()) + unless(layout.prunedGroups(), "that the filter rules out")),
                List.of("  rows each", range(layout.spread(DatasetLayout.Group::rows), InspectCommand::count)),
                List.of("  stored each", range(layout.spread(DatasetLayout.Group::storedBytes), Sizes::format)),
                List.of("Steps an epoch", about + count(steps) + " at batch size " + batchSize)));
        for (String advice : advice(layout, job)) {
            terminal.print("\n" + Terminal.printable(advice));
        }
    }

    private static Map<String, Object> asJson(ReadJob job, DatasetLayout layout, long steps) {
        Map<String, Object> report = new LinkedHashMap<>();
        report.put(
                "columns",
                job.spec().schema().fields().stream()
                        .map(InspectCommand::asJson)
                        .toList());
        report.put("rows", layout.count().rows());
        report.put("rows_exact", layout.count().exact());
        report.put("files", layout.files().size());
        report.put("files_skipped", job.notices().skippedFiles());
        if (job.read().tableVersion() != null) {
            report.put("table_version", job.read().tableVersion());
        }
        report.put("stored_bytes", layout.sum(DatasetLayout.Group::storedBytes));
        report.put("decoded_bytes", layout.sum(DatasetLayout.Group::decodedBytes));
        report.put("codecs", layout.codecs());
        report.put("row_groups", layout.groups().size());
        report.put("row_groups_pruned", layout.prunedGroups());
        report.put("row_group_rows", asJson(layout.spread(DatasetLayout.Group::rows)));
        report.put("row_group_stored_bytes", asJson(layout.spread(DatasetLayout.Group::storedBytes)));
        report.put("batch_size", job.options().get(ReadOptions.BATCH_SIZE));
        report.put("steps_per_epoch", steps);
        report.put("advice", advice(layout, job));
        return report;
    }

    private static Map<String, Object> asJson(TensorField field) {
        Map<String, Object> column = new LinkedHashMap<>();
        column.put("name", field.name());
        column.put("type", field.type().toString());
        if (field.type() instanceof TensorType tensor) {
            column.put("shape", tensor.shape());
        }
        return column;
    }

    private static Map<String, Long> asJson(List<Long> spread) {
        return new TreeMap<>(Map.of("min", spread.get(0), "median", spread.get(1), "max", spread.get(2)));
    }

    private static List<String> advice(DatasetLayout layout, ReadJob job) {
        return Stream.concat(CellAdvice.of(layout, job).stream(), LayoutAdvice.of(layout, job).stream())
                .toList();
    }

    private static String unless(long others, String what) {
        return others == 0 ? "" : ", besides " + count(others) + " " + what;
    }

    private static String range(List<Long> spread, LongFunction<String> format) {
        String least = format.apply(spread.get(0));
        String greatest = format.apply(spread.get(2));
        return least.equals(greatest) ? least : least + " to " + greatest + ", median " + format.apply(spread.get(1));
    }

    private static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
