package io.millrace.cli.internal.terminal;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Until it is closed, turns Ctrl-C into an interrupt of the thread that made it, and gives that time to clean up. */
public final class Interruption implements AutoCloseable {
    private static final int GRACE_SECONDS = 20;

    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private final Thread hook;

    public Interruption() {
        Thread command = Thread.currentThread();
        hook = new Thread(() -> {
            command.interrupt();
            closed.completeOnTimeout(false, GRACE_SECONDS, TimeUnit.SECONDS).join();
        });
        Runtime.getRuntime().addShutdownHook(hook);
    }

    @Override
    public void close() {
        closed.complete(true);
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The hook is running, and ends now.
        }
    }
}
