package io.millrace.serializers.internal.pages;

import io.millrace.serializers.internal.footer.ChunkInfo;
import io.millrace.serializers.internal.io.ByteCursor;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.internal.layout.Bytes;
import java.io.InputStream;

/** The bytes of one column chunk, front to back, through a small window. */
public final class ChunkInput {
    private static final int WINDOW = 128 << 10;
    /** After a page too large for the window, the next is likely to be as well, so only its header is wanted. */
    static final int HEADER_WINDOW = 4 << 10;
    /** Enough for the tag of the next Snappy literal, and no more than any window holds. */
    private static final int NEXT_TAG = ReaderMemory.SLACK;
    /** parquet-mr before 1.2.9 left the dictionary's page header out of a chunk's length. */
    private static final int OVERRUN = 100;

    private final InputFile file;
    private final ReaderMemory memory;
    private final long end;
    private byte[] window = Bytes.EMPTY;
    private boolean ownsWindow;
    private boolean preloaded;
    /** From here up to the limit, the window mirrors the file. */
    private int windowStart;

    private int position;
    private int limit;
    /** The file position that follows the window. */
    private long next;

    /** The file position from which nothing is read ahead. */
    private long horizon;

    ChunkInput(InputFile file, ChunkInfo chunk, ReaderMemory memory) {
        this.file = file;
        this.memory = memory;
        next = chunk.start();
        end = chunk.start() + chunk.length();
        horizon = end;
    }

    /** Hands over the whole chunk, which was read along with its neighbours. */
    void preload(byte[] bytes, int from) {
        window = bytes;
        windowStart = from;
        position = from;
        limit = from + (int) (end - next);
        next = end;
        preloaded = true;
    }

    public boolean isPreloaded() {
        return preloaded;
    }

    /** The bytes at hand. Reading from the cursor consumes nothing. */
    ByteCursor peek() {
        return new ByteCursor(window, position, limit);
    }

    /** The file position of the next byte. */
    long filePosition() {
        return next - (limit - position);
    }

    /** Goes on from another position of the file, which may lie behind. */
    void seek(long target) {
        long index = limit - (next - target);
        if (index >= windowStart && index <= limit) {
            position = (int) index;
        } else {
            windowStart = limit;
            position = limit;
            next = target;
        }
    }

    void readAheadUpTo(long newHorizon) {
        horizon = Math.min(newHorizon, end);
    }

    /** The most bytes that can still be read. */
    long remaining() {
        return limit - position + Math.min(end + OVERRUN, file.length()) - next;
    }

    /** Brings at least {@code count} bytes to hand. */
    void require(int count) {
        fill(count, WINDOW);
    }

    /** Whether a page of this size is better read through the window than with {@link #read}. */
    boolean suitsWindow(int count) {
        return count <= Math.max(limit - position, WINDOW / 4);
    }

    /** As {@link #require(int)}, where what follows is likely to be skipped, or read past the window. */
    void require(int count, int readAhead) {
        fill(count, readAhead);
    }

    /** Fetches the next header while the stream stands before it. Later, another column will have moved the stream. */
    void readAhead() {
        if (limit - position <= NEXT_TAG && next < horizon) {
            fill(limit - position + 1, HEADER_WINDOW);
        }
    }

    /** Copies and consumes {@code count} bytes. It may also overwrite the target beyond them. */
    void read(byte[] target, int at, int count) {
        int known = Math.min(count, limit - position);
        System.arraycopy(window, position, target, at, known);
        position += known;
        if (known == count) {
            return;
        }

        int missing = count - known;
        int extra = ownsWindow
                ? (int) Math.max(0, Math.min(Math.min(NEXT_TAG, target.length - at - count), end - next - missing))
                : 0;
        file.read(next, target, at + known, missing + extra);
        next += missing + extra;
        System.arraycopy(target, at + count, window, 0, extra);
        windowStart = 0;
        position = 0;
        limit = extra;
    }

    /** The next bytes, which are consumed as they are read. A read may also overwrite its target beyond them. */
    InputStream stream(int length) {
        long streamEnd = filePosition() + length;
        return new InputStream() {
            @Override
            public int read() {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] target, int at, int count) {
                int given = (int) Math.min(count, streamEnd - filePosition());
                ChunkInput.this.read(target, at, given);
                return given == 0 && count > 0 ? -1 : given;
            }
        };
    }

    void skip(int count) {
        seek(filePosition() + count);
    }

    private void fill(int count, int readAhead) {
        int known = limit - position;
        if (count <= known) {
            return;
        }
        int size = (int) Math.max(count, Math.min(readAhead, known + horizon - next));
        byte[] target =
                ownsWindow && window.length >= size + ReaderMemory.SLACK ? window : memory.borrow(size, "a page");
        System.arraycopy(window, position, target, 0, known);
        if (target != window) {
            release();
        }
        window = target;
        ownsWindow = true;
        file.read(next, window, known, size - known);
        next += size - known;
        windowStart = 0;
        position = 0;
        limit = size;
    }

    void release() {
        if (ownsWindow) {
            memory.giveBack(window);
            ownsWindow = false;
        }
    }
}
