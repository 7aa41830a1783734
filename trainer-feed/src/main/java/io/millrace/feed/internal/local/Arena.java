package io.millrace.feed.internal.local;

import io.millrace.feed.internal.frames.Frame;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Memory that is shared with the trainer, lent out a frame at a time until the trainer gives it back. The lowest gap that
 * fits is taken, so pages are touched only as far as frames are really held. Any thread may call it.
 */
public final class Arena {
    public static final int FULL = -1;

    private static final int PAGE = 4096;

    private final ByteBuffer memory;

    /** The ends of what is lent, by its start. */
    private final NavigableMap<Integer, Integer> lent = new TreeMap<>();

    public Arena(ByteBuffer memory) {
        this.memory = memory;
    }

    /** Maps the whole of a file that the trainer has made. */
    public static Arena map(java.nio.file.Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            return new Arena(channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size()));
        }
    }

    /** Copies a frame in and returns where it begins, or {@link #FULL}. */
    public int put(Frame frame) throws IOException {
        int start = lend(frame.size());
        if (start != FULL) {
            frame.writeTo(memory.slice(start, (int) frame.size())::put);
        }
        return start;
    }

    private synchronized int lend(long size) {
        long pages = (size + PAGE - 1) & -PAGE;
        int start = 0;
        for (Map.Entry<Integer, Integer> taken : lent.entrySet()) {
            if (taken.getKey() - start >= pages) {
                break;
            }
            start = taken.getValue();
        }
        if (start + pages > memory.capacity()) {
            return FULL;
        }
        lent.put(start, (int) (start + pages));
        return start;
    }

    public synchronized void free(int start) {
        if (lent.remove(start) == null) {
            throw new IllegalStateException("No frame is lent at " + start);
        }
    }
}
