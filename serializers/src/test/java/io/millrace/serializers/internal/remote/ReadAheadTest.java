package io.millrace.serializers.internal.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.fixtures.RemoteFileSystem;
import io.millrace.serializers.fixtures.RemoteFileSystem.Call;
import io.millrace.serializers.fixtures.RemoteFileSystem.Kind;
import io.millrace.serializers.fixtures.RemoteFileSystem.Store;
import io.millrace.serializers.internal.cache.FileOpener;
import io.millrace.serializers.internal.io.ByteRange;
import io.millrace.serializers.internal.io.Expectation;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.serializers.internal.io.ReadCounters;
import io.millrace.serializers.internal.io.Wanted;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ReadAheadTest {
    private static final int KB = 1 << 10;
    private static final int MB = 1 << 20;

    private final Store store = new Store();
    private final ReadCounters counters = new ReadCounters();
    private final byte[] bytes = new byte[12 * MB];
    private Path folder;
    private Path local;
    private FileOpener opener;

    @BeforeEach
    void write(@TempDir Path temporary) throws IOException {
        folder = temporary;
        new Random(1).nextBytes(bytes);
        local = Files.write(folder.resolve("a"), bytes);
    }

    @AfterEach
    void leavesNoThreadAndNoStream() {
        opener.close();
        assertThat(store.threads).isNotEmpty().noneMatch(Thread::isAlive);
        assertThat(store.openStreams).hasValue(0);
    }

    private InputFile open(long budget) {
        opener = FileOpener.direct(counters).readingAhead(budget);
        return opener.open(store.pathOf(local));
    }

    private void check(InputFile file, long from, int count) {
        byte[] read = new byte[count + 1];
        file.read(from, read, 1, count);
        assertThat(Arrays.mismatch(read, 1, count + 1, bytes, (int) from, (int) from + count))
                .isEqualTo(-1);
    }

    private static Wanted wanted(List<ByteRange> ranges) {
        return new Wanted(ranges, List.of(), Wanted.Proof.RANGES);
    }

    private long fetched() {
        return store.calls(Kind.READ).stream().mapToLong(Call::length).sum();
    }

    @Test
    void neighboursShareARequestAndDistantRangesDoNot() {
        InputFile file = open(32 * MB);
        List<ByteRange> ranges =
                List.of(ByteRange.of(0, 100 * KB), ByteRange.of(120 * KB, 100 * KB), ByteRange.of(MB, KB));
        file.expect(wanted(ranges));
        ranges.forEach(range -> check(file, range.from(), (int) range.length()));
        assertThat(store.calls(Kind.READ))
                .containsExactlyInAnyOrder(new Call(Kind.READ, "a", 0, 220 * KB), new Call(Kind.READ, "a", MB, KB));
    }

    @Test
    void requestsAreInFlightTogetherBeforeAnythingIsRead() throws InterruptedException {
        CountDownLatch together = new CountDownLatch(ReadAhead.REQUESTS);
        store.script = call -> {
            if (call.kind() == Kind.READ) {
                together.countDown();
                together.await();
            }
        };
        InputFile file = open(32 * MB);
        file.expect(wanted(IntStream.range(0, 40)
                .mapToObj(i -> ByteRange.of(256L * KB * i, KB))
                .toList()));
        together.await();
        IntStream.range(0, 40).forEach(i -> check(file, 256L * KB * i, KB));
        assertThat(store.calls(Kind.READ)).hasSize(40);
        assertThat(store.calls(Kind.OPEN)).hasSize(ReadAhead.REQUESTS);
    }

    @Test
    void rangesThatOutgrowTheBudgetAreFetchedOnceAndWithinIt() {
        InputFile file = open(2 * MB);
        file.expect(wanted(IntStream.range(0, 3)
                .mapToObj(i -> ByteRange.of(4L * MB * i, 4 * MB))
                .toList()));
        long read = 0;
        for (int at = 0; at < 4 * MB; at += 32 * KB) {
            for (int column = 0; column < 3; column++) {
                check(file, 4L * MB * column + at, 32 * KB);
                read += 32 * KB;
                assertThat(fetched() - read).isLessThanOrEqualTo(2 * MB);
                assertThat(counters.readAheadBytes()).isBetween(1L, 2L * MB);
            }
        }
        assertThat(fetched()).isEqualTo(bytes.length);
        assertThat(store.calls(Kind.READ)).hasSizeLessThanOrEqualTo(64);
    }

    @Test
    void anyReadsAreRightWhateverWasExpectedAndThoughRequestsFail() {
        Random faults = new Random(2);
        store.script = call -> {
            if (faults.nextInt(100) == 0) {
                throw call.kind() == Kind.READ ? new RemoteFileSystem.CutShort() : new IOException("Slow down");
            }
        };
        Random random = new Random(3);
        InputFile file = open(MB);
        List<Expectation> open = new ArrayList<>();
        for (int turn = 0; turn < 60; turn++) {
            List<ByteRange> ranges = random.ints(4, 0, 3 * MB)
                    .mapToObj(from -> ByteRange.of(from, random.nextInt(MB)))
                    .toList();
            open.add(file.expect(
                    new Wanted(ranges.subList(0, 2), List.of(scout -> ranges.subList(2, 4)), Wanted.Proof.RANGES)));
            ranges.forEach(
                    range -> check(file, range.from() + random.nextInt(2) * random.nextInt(MB), random.nextInt(MB)));
            if (open.size() > 2) {
                open.remove(random.nextInt(open.size())).close();
            }
            assertThat(counters.readAheadBytes()).isLessThanOrEqualTo(MB);
        }
    }

    @Test
    void bytesOfAReplacementAreNeverHandedOutThoughNoRequestFails() throws IOException {
        InputFile file = open(32 * MB);
        check(file, 0, KB);
        Files.setLastModifiedTime(Files.write(local, new byte[bytes.length]), FileTime.fromMillis(5000));
        file.expect(wanted(List.of(ByteRange.of(MB, MB))));
        assertThatThrownBy(() -> check(file, MB, KB)).hasMessageEndingWith("it was replaced while being read");
        assertThatThrownBy(() -> check(file, 4 * MB, KB)).hasMessageEndingWith("it was replaced while being read");
    }

    @Test
    void cancellingFreesAReaderWhoseStoreDoesNotAnswer() throws InterruptedException {
        InputFile file = open(32 * MB);
        CountDownLatch asked = new CountDownLatch(1);
        store.script = call -> {
            asked.countDown();
            new CountDownLatch(1).await();
        };
        file.expect(wanted(List.of(ByteRange.of(0, 8 * MB))));
        FutureTask<Void> reading = new FutureTask<>(() -> check(file, 0, KB), null);
        new Thread(reading).start();
        asked.await();
        opener.cancel();
        assertThatThrownBy(reading::get).hasCauseInstanceOf(CancellationException.class);
    }

    @Test
    void onlyWhatTheDiskCacheLacksIsFetchedAhead() {
        opener = FileOpener.cached(folder.resolve("cache"), 100 * MB, counters).readingAhead(32 * MB);
        for (int megabytes : new int[] {2, 6, 6}) {
            try (InputFile file = opener.open(store.pathOf(local))) {
                file.expect(wanted(List.of(ByteRange.of(100, megabytes * MB - 200))));
                check(file, 100, megabytes * MB - 200);
            }
        }
        assertThat(store.calls(Kind.READ))
                .containsExactly(new Call(Kind.READ, "a", 0, 2 * MB), new Call(Kind.READ, "a", 2 * MB, 4 * MB));
    }
}
