package io.millrace.serializers.internal.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.serializers.fixtures.RemoteFileSystem;
import io.millrace.serializers.fixtures.RemoteFileSystem.Kind;
import io.millrace.serializers.fixtures.RemoteFileSystem.Store;
import io.millrace.serializers.internal.footer.FooterReader;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.SocketTimeoutException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RetryTest {
    private static final class SdkClientException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private final Store store = new Store();
    private Path file;

    @BeforeEach
    void write(@TempDir Path folder) throws IOException {
        file = Files.write(folder.resolve("a"), new byte[] {1, 2, 3, 4});
    }

    private byte[] readInHalves(String userInfo) {
        byte[] bytes = new byte[4];
        try (InputFile input = InputFile.open(store.pathOf(file, userInfo), new ReadCounters())) {
            input.read(0, bytes, 0, 2);
            input.read(2, bytes, 2, 2);
        }
        return bytes;
    }

    @ParameterizedTest
    @EnumSource
    void aCallIsMadeAgainAfterPassingFaults(Kind kind) {
        AtomicInteger faults = new AtomicInteger();
        store.script = call -> {
            int number = call.kind() == kind ? faults.incrementAndGet() : 0;
            if (number == 1) {
                throw new SocketTimeoutException("Read timed out");
            } else if (number == 2) {
                throw new SdkClientException();
            }
        };
        assertThat(readInHalves("")).containsExactly(1, 2, 3, 4);
        assertThat(faults.get()).isGreaterThan(2);
        assertThat(store.openStreams).hasValue(0);
    }

    @Test
    void aBodyThatIsCutShortIsFetchedAgain() {
        AtomicBoolean cut = new AtomicBoolean();
        store.script = call -> {
            if (call.from() == 2 && !cut.getAndSet(true)) {
                throw new RemoteFileSystem.CutShort();
            }
        };
        assertThat(readInHalves("")).containsExactly(1, 2, 3, 4);
        assertThat(store.calls(Kind.OPEN)).hasSize(2);
    }

    @ParameterizedTest
    @EnumSource
    void aMissingFileOrARefusedPermissionIsNotAskedForAgain(Kind kind) {
        for (IOException answer : List.of(
                new FileNotFoundException("gone"),
                new AccessDeniedException("a"),
                new IOException(
                        "wrapped", new RuntimeException("Forbidden (Service: Amazon S3; Status Code: 403; ")))) {
            store.calls.clear();
            store.script = call -> {
                if (call.kind() == kind) {
                    throw answer;
                }
            };
            assertThatThrownBy(() -> readInHalves(""))
                    .hasMessageContaining("/a cannot be read")
                    .hasCause(answer);
            assertThat(store.calls(kind)).hasSize(1);
        }
    }

    @Test
    void aFileThatIsReplacedBetweenTwoAttemptsIsRefused() {
        AtomicBoolean replaced = new AtomicBoolean();
        store.script = call -> {
            if (call.from() == 2 && !replaced.getAndSet(true)) {
                Files.setLastModifiedTime(Files.write(file, new byte[] {5, 6, 7, 8}), FileTime.fromMillis(5000));
                throw new IOException("Connection reset");
            }
        };
        assertThatThrownBy(() -> readInHalves("")).hasMessageEndingWith("it was replaced while being read");
    }

    /** A table's log gives the writer's time, which is not the store's. */
    private InputFile openAsLogged() throws IOException {
        return InputFile.open(store.pathOf(file), Files.size(file), 1234, new ReadCounters());
    }

    @Test
    void aRetryInALongFooterDoesNotTakeTheTimeInALogForAReplacement() throws IOException {
        file = ParquetFiles.ids(file.resolveSibling("long"), 0, 1500, 1);
        AtomicInteger reads = new AtomicInteger();
        store.script = call -> {
            if (call.kind() == Kind.READ && reads.incrementAndGet() == 2) {
                throw new IOException("Connection reset");
            }
        };
        try (InputFile input = openAsLogged()) {
            assertThat(FooterReader.read(input, 1 << 30).rowGroups()).hasSize(1500);
        }
        assertThat(reads.get()).isGreaterThan(2);
        assertThat(store.openStreams).hasValue(0);
    }

    @Test
    void aLoggedFileThatIsReplacedBetweenTwoAttemptsIsRefused() throws IOException {
        try (InputFile input = openAsLogged()) {
            input.read(0, new byte[2], 0, 2);
            Files.write(file, new byte[] {5, 6, 7, 8});
            AtomicBoolean failed = new AtomicBoolean();
            store.script = call -> {
                if (!failed.getAndSet(true)) {
                    throw new IOException("Connection reset");
                }
            };
            assertThatThrownBy(() -> input.read(2, new byte[2], 0, 2))
                    .hasMessageEndingWith("it was replaced while being read");
        }
    }

    @Test
    void aFaultThatLastsIsReportedWithTheNumberOfAttempts() {
        AtomicInteger attempts = new AtomicInteger();
        assertThatThrownBy(() -> new Retry(3, 0).call(() -> {
                    throw new IOException("fault " + attempts.incrementAndGet());
                }))
                .hasMessage("fault 3 (tried 3 times)");
    }

    @Test
    void anInterruptEndsAPause() throws InterruptedException {
        FutureTask<Object> task = new FutureTask<>(() -> new Retry(2, 3_600_000).call(() -> {
            throw new IOException("Slow down");
        }));
        Thread thread = new Thread(task);
        thread.start();
        while (thread.getState() != Thread.State.TIMED_WAITING) {
            Thread.yield();
        }
        thread.interrupt();
        assertThatThrownBy(task::get).hasCauseInstanceOf(InterruptedIOException.class);
    }

    @Test
    void noSecretOfThePathOrOfACauseIsInAnError() {
        store.script = call -> {
            IOException gone = new FileNotFoundException("No luck with hunter2222");
            gone.initCause(new IllegalStateException("GET https://host/a?X-Amz-Signature=abc123&part=7"));
            gone.addSuppressed(new IOException("closing s3a://id:hunter3333@bucket/a"));
            throw gone;
        };
        assertThatThrownBy(() -> readInHalves("me:hunter2222@"))
                .hasCauseInstanceOf(FileNotFoundException.class)
                .satisfies(failure -> {
                    StringWriter trace = new StringWriter();
                    failure.printStackTrace(new PrintWriter(trace));
                    assertThat(trace.toString())
                            .doesNotContain("hunter", "abc123")
                            .contains("remote://me:***@store", "IllegalStateException", "&part=7");
                });
    }

    @ParameterizedTest
    @CsvSource({
        "s3a://ID:se/cr+et@bucket/a, s3a://ID:***@bucket/a",
        "abfss://box@account.dfs.core.windows.net/a?sv=1&sig=x%2By, abfss://box@account.dfs.core.windows.net/a?sv=1&sig=***",
        "s3://bucket/a%3FAWSAccessKeyId=ID&X-Amz-Security-Token=t, s3://bucket/a%3FAWSAccessKeyId=***&X-Amz-Security-Token=***",
        "sent Authorization: Bearer abc, sent Authorization: ***",
        "hdfs://namenode:8020/mail=me@example.org/a, hdfs://namenode:8020/mail=me@example.org/a",
        "s3://bucket/token=7/key=3/a, s3://bucket/token=7/key=3/a"
    })
    void onlySecretsAreMasked(String text, String shown) {
        assertThat(Secrets.mask(text)).isEqualTo(shown);
    }
}
