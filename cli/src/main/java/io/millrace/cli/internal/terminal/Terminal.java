package io.millrace.cli.internal.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Where a command writes.
 *
 * @param data standard output
 * @param messages standard error
 * @param dataIsScreen whether a person sees standard output
 * @param messagesAreScreen whether a person sees standard error
 */
public record Terminal(OutputStream data, PrintStream messages, boolean dataIsScreen, boolean messagesAreScreen) {
    /** Writes a line of results. */
    public void print(String line) {
        try {
            data.write((line + "\n").getBytes(UTF_8));
            data.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void print(String format, Object... arguments) {
        print(String.format(Locale.ROOT, format, arguments));
    }

    public void printJson(Map<String, ?> object) throws IOException {
        print(new ObjectMapper().writeValueAsString(object));
    }

    /** Writes rows of cells as aligned columns. */
    public void printTable(List<List<String>> rows) {
        int[] widths = new int[rows.isEmpty() ? 0 : rows.get(0).size()];
        List<List<String>> cells = rows.stream()
                .map(row -> row.stream().map(Terminal::printable).toList())
                .toList();
        Arrays.setAll(
                widths,
                column -> cells.stream()
                        .mapToInt(row -> widthOf(row.get(column)))
                        .max()
                        .orElse(0));
        for (List<String> row : cells) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                line.append(row.get(column)).append(" ".repeat(widths[column] - widthOf(row.get(column)) + 2));
            }
            print(line.toString().stripTrailing());
        }
    }

    /** Text from a file, with control characters spelled out, so that it cannot steer the terminal. */
    public static String printable(String text) {
        StringBuilder shown = new StringBuilder();
        text.codePoints().forEach(c -> {
            switch (c) {
                case '\n' -> shown.append("\\n");
                case '\t' -> shown.append("\\t");
                default ->
                    shown.append(Character.isISOControl(c) ? String.format("\\x%02x", c) : Character.toString(c));
            }
        });
        return shown.toString();
    }

    private static int widthOf(String text) {
        return text.codePointCount(0, text.length());
    }
}
