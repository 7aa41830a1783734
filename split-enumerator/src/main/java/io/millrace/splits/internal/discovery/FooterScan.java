package io.millrace.splits.internal.discovery;

import io.millrace.serializers.internal.footer.Footer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BiFunction;

/** Reads many footers at once, and keeps only what the caller makes of each. */
public final class FooterScan {
    /** Footers wait on storage rather than on a core. */
    private static final int THREADS = 16;

    private FooterScan() {}

    /** The results in the files' order. If several files fail, the first one's failure is thrown. */
    public static <T> List<T> map(List<ListedFile> files, long memoryLimit, BiFunction<ListedFile, Footer, T> digest) {
        ExecutorService pool = Executors.newFixedThreadPool(Math.max(1, Math.min(THREADS, files.size())), task -> {
            Thread thread = new Thread(task, "millrace-footers");
            thread.setDaemon(true);
            return thread;
        });
        try {
            List<Future<T>> pending = new ArrayList<>();
            for (ListedFile file : files) {
                pending.add(pool.submit(() -> digest.apply(file, file.readFooter(memoryLimit))));
            }
            List<T> results = new ArrayList<>();
            for (Future<T> result : pending) {
                results.add(result.get());
            }
            return results;
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause
                    ? cause
                    : new IllegalStateException("A footer could not be read", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while reading footers", e);
        } finally {
            pool.shutdownNow();
        }
    }
}
