package io.millrace.cli.internal.bench;

import io.millrace.cli.internal.inspect.DatasetLayout;
import java.util.OptionalInt;

/** The bytes that all readers read, and the milliseconds that they spent in each of their three states. */
public record TimeSpent(long bytes, double storage, double decoding, double consumer) {
    private static final double FULL = 0.85;

    double share(double part) {
        double total = storage + decoding + consumer;
        return total == 0 ? 0 : Math.round(1000 * part / total) / 1000.0;
    }

    /** What took the most time, given the share of all cores that was in use. */
    String limit(double cpuBusy) {
        // On full cores, a read from the page cache looks slow only because its thread waits for a core.
        boolean full = cpuBusy >= FULL;
        if (!full && storage >= decoding && storage >= consumer) {
            return "storage";
        }
        return decoding + (full ? storage : 0) >= consumer ? "decoding" : "consumer";
    }

    /**
     * One sentence that says what limits the rate, and what to change.
     *
     * @param windows how many pieces of work planned steps make; empty where each row group is one
     */
    String verdict(
            int parallelism, int cores, double cpuBusy, DatasetLayout layout, OptionalInt windows, boolean shuffles) {
        String more;
        int pieces = windows.orElse(layout.groups().size());
        if (cpuBusy < FULL && pieces < Math.max(parallelism, cores)) {
            more = (windows.isPresent()
                            ? "lower --shuffle-memory, since " + pieces + (pieces == 1 ? " window" : " windows")
                                    + " of that size"
                            : "write more row groups, since " + pieces)
                    + " cannot keep more readers busy";
        } else if (cpuBusy < FULL && (parallelism < cores || limit(cpuBusy).equals("storage"))) {
            more = "raise --parallelism";
        } else {
            more = "run on more cores than these " + cores;
        }
        boolean slowCodec = layout.codecs().contains("gzip") || layout.codecs().contains("brotli");
        return switch (limit(cpuBusy)) {
            case "storage" ->
                "Storage limits the rate: read fewer --columns, move the files to faster storage, or " + more + ".";
            case "decoding" ->
                "Decoding limits the rate: " + (slowCodec ? "rewrite the files with zstd or Snappy, " : "")
                        + "read fewer --columns, or " + more + ".";
            default ->
                "The consumer limits the rate, which here is "
                        + (shuffles
                                ? "shuffling and batching: lower --shuffle-memory, raise --batch-size, or "
                                : "batching: raise --batch-size, or ")
                        + more + ".";
        };
    }
}
