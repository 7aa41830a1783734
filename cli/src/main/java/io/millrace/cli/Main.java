package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.cli.internal.Commands;
import io.millrace.cli.internal.terminal.Terminal;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.List;

/** The entry point of {@code bin/millrace}. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        // This has to come before the first logger is made.
        String level = "org.slf4j.simpleLogger.defaultLogLevel";
        System.setProperty(level, System.getProperty(level, List.of(args).contains("--verbose") ? "warn" : "off"));
        Terminal terminal = new Terminal(
                new FileOutputStream(FileDescriptor.out),
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
                Boolean.getBoolean("millrace.terminal.out"),
                Boolean.getBoolean("millrace.terminal.err"));
        System.exit(Commands.run(terminal, args));
    }
}
