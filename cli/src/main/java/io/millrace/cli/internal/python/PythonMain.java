package io.millrace.cli.internal.python;

import io.millrace.feed.internal.local.Arena;
import io.millrace.feed.internal.local.TrainerLink;
import io.millrace.feed.internal.request.Request;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.util.FileUtils;
import org.slf4j.LoggerFactory;

/**
 * The JVM of a Python loader or writer. Its standard input is a socket to Python, used both ways, so that nothing printed
 * can pass for data. It ends with that socket or with Python, and takes its temporary folder along.
 */
public final class PythonMain {
    private static final long WATCH_MILLIS = 250;

    /** The time in which a writer may finish a commit, or delete what it has staged. */
    private static final long WRITER_GRACE_SECONDS = 20;

    private PythonMain() {}

    /** Takes Python's process id, the most readers or 0 for a writer, and the file of the shared memory if there is one. */
    public static void main(String[] args) throws IOException {
        Map.of("defaultLogLevel", "off", "log.io.millrace", "warn", "showThreadName", "false", "showLogName", "false")
                .forEach((key, value) -> System.getProperties().putIfAbsent("org.slf4j.simpleLogger." + key, value));
        boolean writes = args[1].equals("0");
        watch(Long.parseLong(args[0]), writes ? WRITER_GRACE_SECONDS : 0);
        TrainerLink link = new TrainerLink(
                new FileInputStream(FileDescriptor.in),
                new FileOutputStream(FileDescriptor.in),
                args.length > 2 ? Arena.map(Path.of(args[2])) : new Arena(ByteBuffer.allocate(0)));
        Replies replies = new Replies(link);
        System.setErr(replies.warningsOf(System.err));
        try {
            if (writes) {
                write(link, replies);
            } else {
                LoaderSession session = new LoaderSession(link, replies, Integer.parseInt(args[1]));
                for (Request request = link.receive(); request != null; request = link.receive()) {
                    session.handle(request);
                }
            }
        } catch (IOException | RuntimeException | Error e) {
            LoggerFactory.getLogger(PythonMain.class).error("The link to Python has failed", e);
        } finally {
            end();
        }
    }

    private static void write(TrainerLink link, Replies replies) throws IOException {
        Request request = link.receive();
        if (request != null) {
            new WriterSession(link, replies).handle(request);
        }
        // After a failure Python may be in the middle of sending, and looks for a reply only once it is through.
        link.rawInput().transferTo(OutputStream.nullOutputStream());
    }

    /** A fork of Python may keep the socket open after Python itself was killed. */
    private static void watch(long python, long graceSeconds) {
        List<ProcessHandle> owner = ProcessHandle.of(python).stream().toList();
        long parent = parent();
        Thread watcher = new Thread(
                () -> {
                    while (parent() == parent && owner.stream().anyMatch(ProcessHandle::isAlive)) {
                        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(WATCH_MILLIS));
                    }
                    LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(graceSeconds));
                    end();
                },
                "millrace-python-watch");
        watcher.setDaemon(true);
        watcher.start();
    }

    private static long parent() {
        return ProcessHandle.current().parent().map(ProcessHandle::pid).orElse(0L);
    }

    /** Nothing here is worth an orderly stop. A cluster that is still starting may make files, hence the repeats. */
    private static void end() {
        File scratch = new File(System.getProperty("millrace.scratch"));
        for (int attempt = 0; attempt < 5 && scratch.exists(); attempt++) {
            FileUtils.deleteDirectoryQuietly(scratch);
        }
        Runtime.getRuntime().halt(0);
    }
}
