package io.millrace.cli.internal.inspect;

import static java.util.Objects.requireNonNull;

import io.millrace.cli.internal.job.ReadJob;
import io.millrace.cli.internal.options.ReadCommand;
import io.millrace.cli.internal.terminal.Terminal;
import io.millrace.source.internal.ReadOptions;
import io.millrace.source.internal.StepOptions;
import io.millrace.splits.internal.order.Batching;
import io.millrace.splits.internal.order.LaneLayout;
import io.millrace.splits.internal.order.OrderPlace;
import io.millrace.splits.internal.order.StepSchedule;
import io.millrace.splits.internal.state.PositionCodec;
import io.millrace.splits.internal.steps.CountedPlan;
import io.millrace.splits.internal.steps.SavedPosition;
import io.millrace.sql.internal.ddl.CreateTable;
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
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Describes a dataset from its footers, the first cells of its binary columns and, under a filter, a count of its rows. */
@Command(
        name = "inspect",
        description = "Shows the schema, the sizes, the steps in an epoch, and advice on the layout.")
public final class InspectCommand extends ReadCommand {
    private final Terminal terminal;

    @Parameters(arity = "1..*", paramLabel = "DATASET", description = "Files, folders or globs.")
    List<String> paths = new ArrayList<>();

    @Option(names = "--json", description = "Prints one JSON object.")
    boolean json;

    @Option(
            names = "--ddl",
            description = "Prints a CREATE TABLE statement for Flink SQL, with the read options given.")
    boolean ddl;

    @Spec
    @Nullable
    CommandSpec command;

    public InspectCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    protected List<String> locations() {
        return paths;
    }

    @Override
    protected void run(Configuration options) throws IOException {
        if (ddl && json) {
            throw new IllegalArgumentException("Give either --ddl or --json.");
        }
        ReadJob job = ReadJob.ofSteps(paths, options, terminal);
        if (ddl) {
            terminal.print(CreateTable.of(paths, job.read(), job.outputSchema(), given(options)) + ";");
            return;
        }
        DatasetLayout layout = DatasetLayout.scan(job);
        CountedPlan plan = requireNonNull(job.plan());
        if (json) {
            terminal.printJson(asJson(job, layout, plan));
            return;
        }
        terminal.printTable(new ColumnList(job).asTable());
        terminal.print("");
        List<List<String>> facts = new ArrayList<>(List.of(
                List.of(
                        plan.read().windows() == null ? "Rows" : "Windows",
                        count(plan.schedule().epochRows())
                                + (plan.layouts().size() > 1 ? " in an epoch of the mix" : "")),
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
                List.of("Steps an epoch", describeSteps(plan.schedule()))));
        OrderPlace start = plan.schedule().start();
        if (!start.equals(OrderPlace.ORIGIN)) {
            facts.add(List.of(
                    "First step",
                    count(start.step()) + ", after " + count(start.row()) + " rows of epoch " + start.epoch()));
        }
        terminal.printTable(facts);
        for (String advice : advice(layout, job, plan)) {
            terminal.print("\n" + Terminal.printable(advice));
        }
    }

    /** The default parallelism is this machine's, and no concern of a table. */
    private Configuration given(Configuration options) {
        Configuration given = new Configuration(options);
        if (requireNonNull(command).findOption(ReadOptions.PARALLELISM.key()).getValue() == null) {
            given.removeConfig(ReadOptions.PARALLELISM);
        }
        return given;
    }

    private static Map<String, Object> asJson(ReadJob job, DatasetLayout layout, CountedPlan plan) {
        Map<String, Object> report = new LinkedHashMap<>();
        report.put("columns", new ColumnList(job).asJson());
        report.put("rows", plan.schedule().epochRows());
        report.put("files", layout.files().size());
        report.put("files_skipped", job.notices().skippedFiles());
        if (job.read().tableVersion() != null) {
            report.put("table_version", job.read().tableVersion());
        }
        report.put("stored_bytes", layout.sum(DatasetLayout.Group::storedBytes));
        report.put("decoded_bytes", layout.sum(DatasetLayout.Group::decodedBytes));
        report.put("compression", layout.codecs());
        report.put("row_groups", layout.groups().size());
        report.put("row_groups_pruned", layout.prunedGroups());
        report.put("row_group_rows", asJson(layout.spread(DatasetLayout.Group::rows)));
        report.put("row_group_stored_bytes", asJson(layout.spread(DatasetLayout.Group::storedBytes)));
        report.put("batch_size", job.options().get(ReadOptions.BATCH_SIZE));
        report.put("world_size", job.options().get(StepOptions.WORLD_SIZE));
        report.put("steps_per_epoch", plan.schedule().stepsPerEpoch());
        report.put("dropped_rows_per_epoch", plan.schedule().droppedPerEpoch());
        report.put("padding_rows_per_epoch", plan.schedule().paddingPerEpoch());
        if (job.options().get(ReadOptions.SHUFFLE)) {
            report.put("lanes", plan.layouts().stream().map(LaneLayout::lanes).toList());
        }
        if (ReadJob.plansSteps(job.options())) {
            SavedPosition start = plan.positionOf(plan.schedule().start().step());
            report.put("first_step", start.place().step());
            report.put("position", PositionCodec.format(start.place(), PositionCodec.formatRun(start)));
        }
        report.put("advice", advice(layout, job, plan));
        return report;
    }

    private static Map<String, Long> asJson(List<Long> spread) {
        return new TreeMap<>(Map.of("min", spread.get(0), "median", spread.get(1), "max", spread.get(2)));
    }

    private static List<String> advice(DatasetLayout layout, ReadJob job, CountedPlan plan) {
        return Stream.concat(CellAdvice.of(layout, job).stream(), LayoutAdvice.of(layout, job, plan).stream())
                .toList();
    }

    private static String describeSteps(StepSchedule schedule) {
        Batching batching = schedule.batching();
        return count(schedule.stepsPerEpoch()) + " at batch size " + batching.batchSize()
                + (batching.worldSize() > 1 ? " for each of " + batching.worldSize() + " ranks" : "")
                + (schedule.droppedPerEpoch() > 0 ? ", dropping " + count(schedule.droppedPerEpoch()) + " rows" : "")
                + (schedule.paddingPerEpoch() > 0
                        ? ", adding " + count(schedule.paddingPerEpoch()) + " rows of padding"
                        : "");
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
