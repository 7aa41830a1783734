package io.millrace.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.cli.internal.bench.BenchCommand;
import io.millrace.cli.internal.convert.ConvertCommand;
import io.millrace.cli.internal.demo.DemoCommand;
import io.millrace.cli.internal.export.ExportCommand;
import io.millrace.cli.internal.inspect.HeadCommand;
import io.millrace.cli.internal.inspect.InspectCommand;
import io.millrace.cli.internal.options.ReadCommand;
import io.millrace.cli.internal.serve.ServeCommand;
import io.millrace.cli.internal.storage.RemoteStores;
import io.millrace.cli.internal.terminal.Terminal;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.runtime.util.EnvironmentInformation;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Parses a command line, runs it, and turns a failure into a short message and an exit status. */
@Command(
        name = "millrace",
        description = "Reads Parquet datasets as shuffled tensor batches, on an embedded Flink.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nRun 'millrace COMMAND --help' for a command's options.")
public final class Commands {
    private static final int FAILED = 1;
    private static final int MISUSED = 2;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    @Option(
            names = "--verbose",
            scope = CommandLine.ScopeType.INHERIT,
            description = "Adds Flink's warnings, and a failure's stack trace.")
    boolean verbose;

    @Option(names = "--version", versionHelp = true, description = "Shows the versions of Millrace, Flink and Java.")
    boolean version;

    private Commands() {}

    /** Returns the exit status. */
    public static int run(Terminal terminal, String... args) {
        Commands root = new Commands();
        CommandLine line = new CommandLine(root);
        line.getCommandSpec().versionProvider(Commands::versions);
        for (ReadCommand command : List.of(
                new DemoCommand(terminal),
                new InspectCommand(terminal),
                new HeadCommand(terminal),
                new ExportCommand(terminal),
                new ConvertCommand(terminal),
                new BenchCommand(terminal),
                new ServeCommand(terminal))) {
            line.addSubcommand(command.spec());
        }
        // A path may begin with '@', and is still a path.
        line.setExpandAtFiles(false).setUsageHelpWidth(100).setUsageHelpLongOptionsMaxWidth(32);
        line.setOut(new PrintWriter(terminal.data(), true, UTF_8))
                .setErr(new PrintWriter(terminal.messages(), true, UTF_8));
        line.setParameterExceptionHandler((error, arguments) -> {
            terminal.messages().println("millrace: " + error.getMessage());
            CommandLine.UnmatchedArgumentException.printSuggestions(error, line.getErr());
            terminal.messages()
                    .println("Run '" + error.getCommandLine().getCommandSpec().qualifiedName()
                            + " --help' for the usage.");
            return MISUSED;
        });
        line.setExecutionExceptionHandler((error, command, parsed) -> root.report(error, terminal));
        try {
            return line.execute(args.length == 0 ? new String[] {"--help"} : args);
        } catch (OutOfMemoryError e) {
            return root.report(e, terminal);
        }
    }

    private static String[] versions() {
        return new String[] {
            "Millrace " + Commands.class.getPackage().getImplementationVersion(),
            "Flink " + EnvironmentInformation.getVersion(),
            "Java " + Runtime.version()
        };
    }

    private int report(Throwable failure, Terminal terminal) {
        String message = Failures.describe(failure);
        if (message != null) {
            // A message about an option may point at a place in it. In one about a file, a line break is the file's
            // own.
            Stream<String> lines = failure instanceof IllegalArgumentException ? message.lines() : Stream.of(message);
            terminal.messages()
                    .println("millrace: " + lines.map(Terminal::printable).collect(Collectors.joining("\n"))
                            + RemoteStores.advice(message));
        }
        if (verbose) {
            failure.printStackTrace(terminal.messages());
        }
        return FAILED;
    }
}
