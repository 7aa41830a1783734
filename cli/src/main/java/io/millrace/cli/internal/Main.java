package io.millrace.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.cli.internal.terminal.Terminal;
import io.millrace.source.internal.reader.RangeDecoder;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;

/** The entry point of {@code bin/millrace}. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        // This has to come before the first logger is made.
        Map.of(
                        "defaultLogLevel",
                        List.of(args).contains("--verbose") ? "warn" : "off",
                        "log." + RangeDecoder.class.getName(),
                        "warn",
                        "showThreadName",
                        "false",
                        "showLogName",
                        "false")
                .forEach((key, value) -> System.getProperties().putIfAbsent("org.slf4j.simpleLogger." + key, value));
        Terminal terminal = new Terminal(
                new FileOutputStream(FileDescriptor.out),
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
                Boolean.getBoolean("millrace.terminal.out"),
                Boolean.getBoolean("millrace.terminal.err"));
        System.exit(Commands.run(terminal, args));
    }
}
