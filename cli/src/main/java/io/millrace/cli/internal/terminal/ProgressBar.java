package io.millrace.cli.internal.terminal;

import java.util.Locale;

/** One line on a terminal that shows how far a job is. Elsewhere it writes nothing. Any thread may advance it. */
public final class ProgressBar implements AutoCloseable {
    private static final int WIDTH = 24;
    private static final long REDRAW_NANOS = 100_000_000;
    private static final String ERASE_LINE = "\r\u001b[K";

    private final Terminal terminal;
    private final String label;
    private final long total;
    private long rows;
    private long started;
    private long drawn;

    /** Starts a bar towards a total of rows, or a bare count if the total is negative. */
    public ProgressBar(Terminal terminal, String label, long total) {
        this.terminal = terminal;
        this.label = label;
        this.total = total;
    }

    public void advance(long count) {
        if (terminal.messagesAreScreen()) {
            draw(count);
        }
    }

    private synchronized void draw(long count) {
        long now = System.nanoTime();
        boolean first = rows == 0;
        rows += count;
        if (first) {
            started = now;
        } else if (now - drawn < REDRAW_NANOS) {
            return;
        }
        drawn = now;
        double done = total > 0 ? Math.min(1, (double) rows / total) : 0;
        int filled = (int) (done * WIDTH);
        String bar = total < 0
                ? ""
                : String.format(
                        Locale.ROOT, "[%s%s] %3.0f%%  ", "#".repeat(filled), " ".repeat(WIDTH - filled), 100 * done);
        String rate = first ? "" : String.format(Locale.ROOT, "  %,.0f/s", rows * 1e9 / (now - started));
        terminal.messages().print(String.format(Locale.ROOT, "%s%s %s%,d rows%s", ERASE_LINE, label, bar, rows, rate));
    }

    /** Erases the line. It is drawn again if the job goes on. */
    public synchronized void erase() {
        if (terminal.messagesAreScreen()) {
            terminal.messages().print(ERASE_LINE);
        }
    }

    @Override
    public void close() {
        erase();
    }
}
