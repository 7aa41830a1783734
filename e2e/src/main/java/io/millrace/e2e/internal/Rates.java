package io.millrace.e2e.internal;

import io.millrace.cli.internal.bench.Tally;
import io.millrace.cli.internal.terminal.Terminal;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Prints passes as {@code millrace bench --json} does, for the benchmark's other readers. */
final class Rates {
    private Rates() {}

    static void print(List<Tally.Pass> passes) throws IOException {
        Tally.Pass cold = passes.get(0);
        new Terminal(System.out, System.err, false, false)
                .printJson(new TreeMap<>(Map.of(
                        "rows", cold.rows(),
                        "id_sum", cold.idSum(),
                        "rows_per_second", Tally.warmRate(passes, true),
                        "cold_rows_per_second", cold.rowsPerSecond())));
    }
}
