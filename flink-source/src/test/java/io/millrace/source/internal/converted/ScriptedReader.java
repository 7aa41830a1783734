package io.millrace.source.internal.converted;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource.NumberSequenceSplit;
import org.apache.flink.core.io.InputStatus;

/** A reader that does one given thing at each poll, and waits when it has none left. */
final class ScriptedReader implements SourceReader<Long, NumberSequenceSplit> {
    private final Queue<Consumer<ReaderOutput<Long>>> polls = new ArrayDeque<>();
    private CompletableFuture<Void> available = new CompletableFuture<>();
    final List<String> paused = new ArrayList<>();
    InputStatus afterEach = InputStatus.MORE_AVAILABLE;

    void then(Consumer<ReaderOutput<Long>> poll) {
        polls.add(poll);
        available.complete(null);
    }

    void thenRecords(String split, long... records) {
        for (long record : records) {
            then(output -> output.createOutputForSplit(split).collect(record, 1000 + record));
        }
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Long> output) {
        if (polls.isEmpty()) {
            available = available.isDone() ? new CompletableFuture<>() : available;
            return InputStatus.NOTHING_AVAILABLE;
        }
        polls.remove().accept(output);
        return afterEach;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return available;
    }

    @Override
    public List<NumberSequenceSplit> snapshotState(long checkpointId) {
        return List.of();
    }

    @Override
    public void start() {}

    @Override
    public void addSplits(List<NumberSequenceSplit> splits) {}

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void pauseOrResumeSplits(Collection<String> toPause, Collection<String> toResume) {
        paused.addAll(toPause);
        toResume.forEach(
                split -> assertThat(paused.remove(split)).as("was paused").isTrue());
    }

    @Override
    public void close() {}
}
