package io.millrace.tensors;

/** What one tick of a time or timestamp stands for. */
public enum TimeResolution {
    SECONDS("s", 1L),
    MILLIS("ms", 1_000L),
    MICROS("us", 1_000_000L),
    NANOS("ns", 1_000_000_000L);

    private final String symbol;
    private final long ticksPerSecond;

    TimeResolution(String symbol, long ticksPerSecond) {
        this.symbol = symbol;
        this.ticksPerSecond = ticksPerSecond;
    }

    public long ticksPerSecond() {
        return ticksPerSecond;
    }

    @Override
    public String toString() {
        return symbol;
    }
}
