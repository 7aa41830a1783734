package io.millrace.cli.internal.corpus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class CorpusTest {
    private static final Path PROJECT = Path.of("..");
    static final Path CORPUS = PROJECT.resolve("e2e/corpus");

    /** A case spends most of its time on starting and stopping a cluster, so several run at once. */
    private final ExecutorService pool = Executors.newFixedThreadPool(4);

    @TempDir
    Path scratch;

    @AfterEach
    void stop() {
        pool.shutdownNow();
    }

    @TestFactory
    List<DynamicTest> eachCaseIsReadOrRefusedAsExpected() throws IOException {
        return run(CORPUS);
    }

    @TestFactory
    List<DynamicTest> soAreTheFilesOfOtherProjects() throws IOException {
        Path folder = PROJECT.resolve(System.getenv().getOrDefault("MILLRACE_CORPUS", "../shared/corpus"))
                .resolve("public");
        return Files.isDirectory(folder)
                ? run(folder)
                : List.of(dynamicTest("public", () -> abort("there are no public cases at " + folder)));
    }

    private List<DynamicTest> run(Path corpus) throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (Case sample : Case.allIn(corpus)) {
            Path folder = Files.createDirectory(scratch.resolve("case-" + tests.size()));
            Future<Optional<String>> fault = pool.submit(() -> sample.fault(folder));
            tests.add(dynamicTest(
                    sample.name(),
                    () -> assertThat(fault.get(5, TimeUnit.MINUTES))
                            .as(sample.name())
                            .isEmpty()));
        }
        assertThat(tests).as("the cases in %s", corpus).isNotEmpty();
        return tests;
    }
}
