package io.millrace.serializers.internal.io;

import java.util.concurrent.atomic.AtomicLong;

/** What one reader has read from storage. One thread writes, any may read. */
public final class ReadCounters {
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong nanos = new AtomicLong();

    void add(long byteCount, long startNanos) {
        bytes.addAndGet(byteCount);
        nanos.addAndGet(System.nanoTime() - startNanos);
    }

    public long bytes() {
        return bytes.get();
    }

    public long nanos() {
        return nanos.get();
    }
}
