package io.millrace.splits.internal.plan;

import io.millrace.tensors.internal.random.SeededRandom;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Deals out a dataset's row groups, epoch after epoch. The order is computed from the seed and the epoch, so progress
 * is a cursor, and splits exist only once they are handed out.
 */
public final class EpochPlan {
    private final ReadSpec spec;
    private final List<PlannedFile> files;
    private final int[] firstGroups;
    private final int groups;
    private final boolean hasRows;
    private int epoch;
    private int cursor;
    private long sequence;
    private int[] order;

    public EpochPlan(ReadSpec spec, PlanProgress progress) {
        this.spec = spec;
        files = progress.files().stream()
                .filter(file -> file.groupRows().length > 0)
                .toList();
        firstGroups = files.stream().mapToInt(PlannedFile::firstGroup).toArray();
        hasRows = files.stream()
                .flatMapToLong(file -> Arrays.stream(file.groupRows()))
                .anyMatch(rows -> rows > 0);
        groups = progress.groups();
        epoch = progress.epoch();
        cursor = progress.cursor();
        sequence = progress.sequence();
        order = drawOrder();
    }

    /** The next split, or null after the last. Row groups without rows make none. */
    public @Nullable RowSplit next() {
        while (hasRows && (cursor < groups || !isLastEpoch())) {
            if (cursor == groups) {
                epoch = Math.incrementExact(epoch);
                cursor = 0;
                order = drawOrder();
            }
            int group = order[cursor++];
            PlannedFile file = files.get(fileOf(group));
            int index = group - file.firstGroup();
            long rows = file.groupRows()[index];
            if (rows > 0) {
                return new RowSplit(sequence++, epoch, List.of(file.range(index, 0, rows)), 0);
            }
        }
        return null;
    }

    public int epoch() {
        return epoch;
    }

    /** The row groups not yet handed out; with endless epochs, those of the present one. */
    public long pending() {
        long laterEpochs = spec.epochs() == ReadSpec.ENDLESS ? 0 : spec.epochs() - 1L - epoch;
        return hasRows ? groups - cursor + laterEpochs * groups : 0;
    }

    /** A snapshot. In the last epoch, a file leaves it once all its row groups are handed out. */
    public PlanProgress progress() {
        List<PlannedFile> needed = files;
        if (isLastEpoch() && !files.isEmpty()) {
            BitSet used = new BitSet();
            for (int i = cursor; i < groups; i++) {
                used.set(fileOf(order[i]));
            }
            needed = used.stream().mapToObj(files::get).toList();
        }
        return new PlanProgress(needed, groups, epoch, cursor, sequence);
    }

    private boolean isLastEpoch() {
        return epoch + 1 == spec.epochs();
    }

    private int[] drawOrder() {
        Long seed = spec.seed();
        return seed == null ? IntStream.range(0, groups).toArray() : new SeededRandom(seed, epoch).permutation(groups);
    }

    private int fileOf(int group) {
        int index = Arrays.binarySearch(firstGroups, group);
        return index >= 0 ? index : -index - 2;
    }
}
