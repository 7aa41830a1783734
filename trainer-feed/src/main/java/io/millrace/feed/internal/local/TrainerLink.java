package io.millrace.feed.internal.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.feed.internal.frames.Frame;
import io.millrace.feed.internal.request.JsonText;
import io.millrace.feed.internal.request.Request;
import io.millrace.tensors.internal.layout.Bytes;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The connection to a trainer on this host. A message is a little-endian int32 length and a JSON object. A frame's bytes
 * lie in the arena or, where that has no room, follow its message. Both ends come from one wheel, so there is no version.
 */
public final class TrainerLink {
    /** How far the job may be ahead of the frame that the trainer has last taken. */
    private static final long AHEAD_BYTES = 32 << 20;

    private static final int AHEAD_FRAMES = 32;

    /** A file stream copies what it is given whole before it writes. */
    private static final int CHUNK = 256 << 10;

    private final InputStream in;
    private final OutputStream out;
    private final Arena arena;
    private final Deque<Long> untaken = new ArrayDeque<>();
    private long untakenBytes;

    public TrainerLink(InputStream in, OutputStream out, Arena arena) {
        this.in = new BufferedInputStream(in);
        this.out = new BufferedOutputStream(out, CHUNK);
        this.arena = arena;
    }

    /** The next request, or null once the trainer has gone. It deals with receipts itself, so keep calling it. */
    public @Nullable Request receive() throws IOException {
        for (byte[] length = in.readNBytes(4); length.length == 4; length = in.readNBytes(4)) {
            Request request = JsonText.parse(new String(in.readNBytes(Bytes.getInt(length, 0)), UTF_8));
            if (!request.text("type").equals("taken")) {
                return request;
            }
            request.list("free", Integer.class).forEach(arena::free);
            taken();
        }
        return null;
    }

    /** The bytes that follow the last request. Closing this leaves the link open. */
    public InputStream rawInput() {
        return new FilterInputStream(in) {
            @Override
            public void close() {}
        };
    }

    public void send(Map<String, ?> message) throws IOException {
        synchronized (out) {
            write(message);
            out.flush();
        }
    }

    /** Waits until the trainer is near enough, and sends a frame with these further members. One thread at a time. */
    public void send(Frame frame, Map<String, ?> members) throws IOException, InterruptedException {
        awaitRoom(frame.size());
        int at = arena.put(frame);
        Map<String, Object> message = new HashMap<>(members);
        message.putAll(Map.of(
                "type", "frame", "step", frame.firstStep(), "rows", frame.rows(), "size", frame.size(), "at", at));
        synchronized (out) {
            write(message);
            if (at == Arena.FULL) {
                frame.writeTo((bytes, from, length) -> {
                    for (long done = 0; done < length; done += CHUNK) {
                        out.write(bytes, from + (int) done, (int) Math.min(CHUNK, length - done));
                    }
                });
            }
            out.flush();
        }
    }

    private void write(Map<String, ?> message) throws IOException {
        byte[] text = JsonText.format(message).getBytes(UTF_8);
        byte[] length = new byte[4];
        Bytes.putInt(length, 0, text.length);
        out.write(length);
        out.write(text);
    }

    private synchronized void awaitRoom(long bytes) throws InterruptedException {
        while (untakenBytes >= AHEAD_BYTES || untaken.size() >= AHEAD_FRAMES) {
            wait();
        }
        untaken.add(bytes);
        untakenBytes += bytes;
    }

    private synchronized void taken() {
        untakenBytes -= untaken.remove();
        // Waking the sender for every frame would cost two switches of a core each time.
        if (untakenBytes <= AHEAD_BYTES * 3 / 4 && untaken.size() <= AHEAD_FRAMES * 3 / 4) {
            notifyAll();
        }
    }
}
