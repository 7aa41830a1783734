package io.millrace.cli.internal.bench;

import io.millrace.cli.internal.inspect.DatasetLayout;

/** The bytes that all readers read, and the milliseconds that they spent in each of their three states. */
record TimeSpent(long bytes, double storage, double decoding, double consumer) {
    double share(double part) {
        double total = storage + decoding + consumer;
        return total == 0 ? 0 : Math.round(1000 * part / total) / 1000.0;
    }

    /** What took the most time. */
    String limit() {
        if (storage >= decoding && storage >= consumer) {
            return "storage";
        }
        return decoding >= consumer ? "decoding" : "consumer";
    }

    /** One sentence that says what limits the rate, and what to change. */
    String verdict(int parallelism, int cores, DatasetLayout layout, boolean shuffles) {
        String more;
        if (layout.groups().size() < Math.max(parallelism, cores)) {
            more = "write more row groups, since " + layout.groups().size() + " cannot keep more readers busy";
        } else if (parallelism < cores || limit().equals("storage")) {
            more = "raise --parallelism";
        } else {
            more = "run on more cores than these " + cores;
        }
        boolean slowCodec = layout.codecs().contains("gzip") || layout.codecs().contains("brotli");
        return switch (limit()) {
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
