package io.millrace.serializers.internal.images;

import io.millrace.serializers.internal.io.ReaderMemory;
import java.util.ArrayList;
import java.util.List;

/** Buffers that are borrowed for one image and go back together. They hold anything, and have slack at the end. */
final class Workspace implements AutoCloseable {
    private final ReaderMemory memory;
    private final List<byte[]> borrowed = new ArrayList<>();

    Workspace(ReaderMemory memory) {
        this.memory = memory;
    }

    /** A buffer whose size follows from what a header claims. */
    byte[] expanded(long size, String what) {
        memory.checkCell(size, what);
        return bounded(size, what);
    }

    /** A buffer that is small, or about the size of the stored cell. */
    byte[] bounded(long size, String what) {
        byte[] buffer = memory.borrow(size, what);
        borrowed.add(buffer);
        return buffer;
    }

    /** For buffers that can go back sooner. */
    Workspace nested() {
        return new Workspace(memory);
    }

    @Override
    public void close() {
        borrowed.forEach(memory::giveBack);
        borrowed.clear();
    }
}
