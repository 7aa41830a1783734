package io.millrace.cli.internal.serve;

import static java.util.Objects.requireNonNull;

import io.millrace.cli.internal.job.ReadJob;
import io.millrace.cli.internal.options.ReadCommand;
import io.millrace.cli.internal.terminal.Interruption;
import io.millrace.cli.internal.terminal.Terminal;
import io.millrace.feed.internal.flight.Port;
import io.millrace.feed.internal.flight.Tls;
import io.millrace.feed.internal.flight.Token;
import io.millrace.feed.internal.planned.Coordinator;
import io.millrace.feed.internal.planned.JobRunner;
import io.millrace.feed.internal.planned.Network;
import io.millrace.feed.internal.planned.RestRunner;
import io.millrace.feed.internal.request.PlanReply;
import io.millrace.source.internal.ReadOptions;
import io.millrace.source.internal.StepOptions;
import io.millrace.splits.internal.steps.CountedPlan;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Plans a dataset, and coordinates the job that feeds its trainers until it is told to end. */
@Command(
        name = "serve",
        customSynopsis = "millrace serve [OPTIONS] DATASET...",
        description = "Feeds trainers over Arrow Flight, from an embedded job or from a Flink cluster.")
public final class ServeCommand extends ReadCommand {
    private final Terminal terminal;

    @Spec
    @Nullable
    CommandSpec parsed;

    @Parameters(arity = "1..*", paramLabel = "DATASET", description = "Files, folders or globs.")
    List<String> paths = new ArrayList<>();

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "What to listen on. Any but loopback needs a token. Default: 127.0.0.1.")
    String host = "127.0.0.1";

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The port that trainers connect to, or 0 for any. Default: 8815.")
    int port = 8815;

    @Option(
            names = "--advertised-host",
            paramLabel = "NAME",
            description =
                    "This machine as TaskManagers and trainers know it. By default --host or, if that is every address, its own name.")
    @Nullable
    String advertisedHost;

    @Option(
            names = "--data-ports",
            paramLabel = "FROM-TO",
            description = "The ports that the job's subtasks serve on. Any by default.")
    String dataPorts = "0";

    @Option(
            names = "--cluster",
            paramLabel = "HOST:PORT",
            description = "The REST address of a Flink session cluster to run the job on.")
    @Nullable
    String cluster;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description =
                    "Holds the token that every call must bear. By default it is in MILLRACE_TOKEN, if that is set.")
    @Nullable
    Path tokenFile;

    @Option(
            names = "--tls-certificate",
            paramLabel = "FILE",
            description = "Serves over TLS, with this PEM certificate chain.")
    @Nullable
    Path certificate;

    @Option(
            names = "--tls-key",
            paramLabel = "FILE",
            description = "The certificate's unencrypted PKCS #8 key, as PEM.")
    @Nullable
    Path key;

    public ServeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    protected List<String> locations() {
        return paths;
    }

    @Override
    protected void run(Configuration options) throws Exception {
        if (options.contains(ReadOptions.EPOCHS) || options.contains(StepOptions.RANK)) {
            throw new IllegalArgumentException(
                    "serve takes neither --epochs nor --rank. It feeds all ranks, for as long as they read.");
        }
        options.set(ReadOptions.EPOCHS, PlanReply.EPOCHS);
        Network network = network();
        JobRunner remote = cluster == null ? null : new RestRunner(cluster);
        ReadJob job = ReadJob.ofSteps(paths, options, terminal);
        CountedPlan plan = requireNonNull(job.plan());
        if (remote != null && requireNonNull(parsed).findOption("--parallelism").getValue() == null) {
            // The cluster's own default suits it better than this machine's cores.
            options.removeConfig(ReadOptions.PARALLELISM);
        }
        try (Interruption interruption = new Interruption();
                Coordinator coordinator = new Coordinator(
                        plan,
                        options,
                        host,
                        network,
                        job.notices(),
                        line -> terminal.messages().println(Terminal.printable(line)));
                EmbeddedRunner embedded = remote == null ? new EmbeddedRunner(job.parallelism()) : null) {
            JobRunner runner = remote == null ? requireNonNull(embedded) : remote;
            terminal.messages()
                    .printf(
                            Locale.ROOT,
                            "Serving %,d steps an epoch at a world size of %,d. Ctrl-C ends it.%n",
                            plan.schedule().stepsPerEpoch(),
                            plan.schedule().batching().worldSize());
            terminal.print(coordinator.location());
            try {
                coordinator.serve(runner);
            } catch (InterruptedException e) {
                runner.stop();
            }
        }
    }

    private Network network() throws UnknownHostException {
        if ((certificate == null) != (key == null)) {
            throw new IllegalArgumentException("TLS needs both --tls-certificate and --tls-key.");
        }
        Tls tls = certificate == null || key == null ? null : new Tls(absolute(certificate), absolute(key));
        String file = tokenFile == null ? null : absolute(tokenFile);
        Token token = Token.find(file);
        InetAddress address = Port.check(host, token);
        Port.parse(dataPorts);
        if (tls == null && !address.isLoopbackAddress()) {
            terminal.messages().println("WARN Without TLS, the token and the data cross the network unencrypted.");
        }
        String name = advertisedHost != null
                ? advertisedHost
                : address.isAnyLocalAddress() ? InetAddress.getLocalHost().getHostName() : host;
        return new Network(name, port, cluster == null ? host : null, dataPorts, token != null, file, tls);
    }

    private static String absolute(Path file) {
        return file.toAbsolutePath().toString();
    }
}
