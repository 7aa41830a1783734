package io.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.serializers.fixtures.Ids;
import io.millrace.serializers.fixtures.ParquetFiles;
import io.millrace.serializers.fixtures.RemoteFileSystem;
import io.millrace.serializers.fixtures.RemoteFileSystem.Call;
import io.millrace.serializers.fixtures.RemoteFileSystem.Kind;
import io.millrace.serializers.fixtures.RemoteFileSystem.Store;
import io.millrace.tensors.TensorBatch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.configuration.MemorySize;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole readers on a store that is not local. */
@Timeout(120)
class RemoteReadsTest {
    private static final int ROWS = 3000;
    private static final int PAYLOAD = 4096;

    @TempDir
    static Path root;

    private final Store store = new Store();

    /** Two files, each of two row groups of 6 MB. */
    @BeforeAll
    static void write() {
        for (int file = 0; file < 2; file++) {
            long first = (long) file * ROWS;
            ParquetFiles.write(
                    root.resolve("data/" + file + ".parquet"),
                    "required int64 id; required binary payload;",
                    ROWS,
                    writer -> writer.withRowGroupRowCountLimit(ROWS / 2)
                            .withDictionaryEncoding(false)
                            .withPageSize(64 << 10)
                            .withMinRowCountForPageSizeCheck(4),
                    (row, i) -> row.append("id", first + i)
                            .append("payload", Binary.fromConstantByteArray(ParquetFiles.payload(first + i, PAYLOAD))));
        }
    }

    private TensorSourceBuilder builder(String location, boolean shuffles) {
        TensorSourceBuilder builder = TensorSource.builder(location);
        return shuffles
                ? builder.shuffle(7).shuffleMemory(MemorySize.ofMebiBytes(4)).batchSize(64)
                : builder;
    }

    private TensorSourceBuilder remote(boolean shuffles) {
        return builder(store.pathOf(root.resolve("data")).toString(), shuffles);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theRowsAndTheirOrderAreThoseOfALocalReadThoughRequestsFail(boolean shuffles) throws Exception {
        DrivenEnumerator enumerator = new DrivenEnumerator(
                remote(shuffles).readAhead(MemorySize.ofMebiBytes(2)).build());
        Random random = new Random(1);
        store.script = call -> {
            if (random.nextInt(25) == 0) {
                throw call.kind() == Kind.READ ? new RemoteFileSystem.CutShort() : new IOException("Slow down");
            }
        };
        List<TensorBatch> batches = enumerator.readRest();
        List<Long> ids = Ids.of(batches);
        assertThat(ids)
                .isEqualTo(Ids.of(DrivenEnumerator.readAll(
                        builder(root.resolve("data").toString(), shuffles).build())));
        assertThat(ids.stream().sorted()).isEqualTo(Ids.range(0, 2 * ROWS));
        List<Object> payloads = DirectRead.values(batches, "payload");
        for (int i = 0; i < ids.size(); i++) {
            assertThat(payloads.get(i)).isEqualTo(ByteBuffer.wrap(ParquetFiles.payload(ids.get(i), PAYLOAD)));
        }
    }

    @Test
    void aRowGroupTakesARequestForItsMetadataAndOneForEachFewMegabytes() throws Exception {
        TensorSource source =
                remote(false).readAhead(MemorySize.ofMebiBytes(64)).build();
        List<SourceSplit> splits = new DrivenEnumerator(source).rest();
        store.calls.clear();
        try (var driven = new DrivenReader<>(source, splits)) {
            assertThat(Ids.of(driven.pollToEnd())).hasSize(2 * ROWS);
        }
        assertThat(store.calls(Kind.READ)).hasSizeLessThanOrEqualTo(4 * 4);
    }

    @Test
    void aReaderAsksForTheNextSplitWhileItReadsOneAndACheckpointHoldsBoth() throws Exception {
        TensorSource source =
                remote(false).readAhead(MemorySize.ofMebiBytes(64)).build();
        DrivenEnumerator enumerator = new DrivenEnumerator(source);
        List<Long> ids = new ArrayList<>();
        List<SourceSplit> state;
        try (var driven = new DrivenReader<>(source, List.of(enumerator.next()))) {
            driven.pollBatches(1);
            assertThat(driven.context.getNumSplitRequests()).isOne();
            driven.reader.addSplits(List.of(enumerator.next()));
            driven.pollBatches(1);
            assertThat(driven.context.getNumSplitRequests()).isOne();
            ids.addAll(Ids.of(driven.emitted()));
            state = driven.checkpoint();
        }
        assertThat(state).hasSize(2);
        try (var driven = new DrivenReader<>(source, state)) {
            ids.addAll(Ids.of(driven.pollToEnd()));
        }
        assertThat(ids).isEqualTo(Ids.range(0, ROWS));
    }

    @Test
    void theNextSplitIsFetchedWhileThePagesOfTheFirstAreHeldUp() throws Exception {
        TensorSource source =
                remote(false).readAhead(MemorySize.ofMebiBytes(64)).build();
        List<SourceSplit> splits = new DrivenEnumerator(source).rest();
        CountDownLatch second = new CountDownLatch(1);
        store.script = call -> {
            if (call.length() > 1 << 20 && call.file().equals("1.parquet")) {
                second.countDown();
            } else if (call.length() > 1 << 20) {
                second.await();
            }
        };
        try (var driven = new DrivenReader<>(source, splits.subList(1, 3))) {
            assertThat(Ids.of(driven.pollToEnd())).isEqualTo(Ids.range(ROWS / 2, ROWS * 3 / 2));
        }
    }

    @Test
    void aPlannedReaderAsksForOneWindowMoreOnceItHasDecodedOneAndACheckpointHoldsAll() throws Exception {
        TensorSource source = remote(true).build();
        DrivenEnumerator enumerator = new DrivenEnumerator(source);
        List<Long> ids = new ArrayList<>();
        List<SourceSplit> state;
        try (var driven = new DrivenReader<>(source, List.of(enumerator.next()))) {
            assertThat(driven.context.getNumSplitRequests()).isZero();
            driven.pollBatches(1);
            for (int requests : new int[] {1, 2}) {
                assertThat(driven.context.getNumSplitRequests()).isEqualTo(requests);
                driven.reader.addSplits(List.of(enumerator.next()));
            }
            driven.pollBatches(1);
            assertThat(driven.context.getNumSplitRequests()).isEqualTo(2);
            ids.addAll(Ids.of(driven.emitted()));
            state = driven.checkpoint();
        }
        assertThat(state).hasSize(3);
        assertThat(ids).hasSize(2 * 64).doesNotHaveDuplicates();
    }

    @Test
    void theNextWindowIsFetchedBeforeItsTurn() throws Exception {
        TensorSource source = remote(true).readAhead(MemorySize.ofMebiBytes(64)).build();
        List<SourceSplit> splits = new DrivenEnumerator(source).rest();
        store.calls.clear();
        try (var driven = new DrivenReader<>(source, splits.subList(0, 1))) {
            driven.pollToEnd();
        }
        long ofOne = store.calls(Kind.READ).stream().mapToLong(Call::length).sum();
        AtomicLong fetched = new AtomicLong();
        CountDownLatch more = new CountDownLatch(1);
        store.script = call -> {
            if (fetched.addAndGet(call.length()) > ofOne * 3 / 2) {
                more.countDown();
            }
        };
        // A reader that is never polled decodes only its first split.
        try (var driven = new DrivenReader<>(source, splits)) {
            more.await();
            assertThat(driven.emitted()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSecondJobFindsAllInTheDiskCache(boolean shuffles, @TempDir Path cache) throws Exception {
        TensorSource source = remote(shuffles)
                .cacheDir(cache.toString())
                .cacheSize(MemorySize.ofMebiBytes(100))
                .build();
        List<Long> ids = Ids.of(DrivenEnumerator.readAll(source));
        List<SourceSplit> splits = new DrivenEnumerator(source).rest();
        store.calls.clear();
        try (var driven = new DrivenReader<>(source, splits)) {
            assertThat(Ids.of(driven.pollToEnd())).hasSize(2 * ROWS).isEqualTo(ids);
        }
        assertThat(store.calls(Kind.READ)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReaderWhoseStoreDoesNotAnswerClosesAndLeavesNoThreadOrStream(boolean shuffles) throws Exception {
        TensorSource source = remote(shuffles).build();
        List<SourceSplit> splits = new DrivenEnumerator(source).rest();
        CountDownLatch stuck = new CountDownLatch(1);
        store.threads.clear();
        store.script = call -> {
            if (call.length() > 64 << 10) {
                stuck.countDown();
                new CountDownLatch(1).await();
            }
        };
        try (var driven = new DrivenReader<>(source, splits)) {
            stuck.await();
            assertThat(driven.emitted()).isEmpty();
        }
        assertThat(store.threads).isNotEmpty().noneMatch(Thread::isAlive);
        assertThat(store.openStreams).hasValue(0);
    }
}
