package io.millrace.tensors.internal.windows;

import static io.millrace.tensors.ScalarType.BOOL;
import static io.millrace.tensors.ScalarType.DATE;
import static io.millrace.tensors.ScalarType.FLOAT16;
import static io.millrace.tensors.ScalarType.FLOAT32;
import static io.millrace.tensors.ScalarType.FLOAT64;
import static io.millrace.tensors.ScalarType.INT64;
import static io.millrace.tensors.ScalarType.STRING;
import static io.millrace.tensors.ScalarType.UINT64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.ListType;
import io.millrace.tensors.Samples;
import io.millrace.tensors.SequenceWindows;
import io.millrace.tensors.TimeResolution;
import io.millrace.tensors.TimestampType;
import io.millrace.tensors.internal.layout.BadRowException;
import io.millrace.tensors.internal.layout.Batches;
import io.millrace.tensors.internal.layout.ColumnData;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class WindowFinderTest {
    private static final SequenceWindows PAIRS = SequenceWindows.of(2, "time");
    private static final SequenceWindows BY_USER = PAIRS.entity("user");

    @Test
    void aWindowIsReportedWithThePieceThatEndsIt() {
        WindowFinder finder = new WindowFinder(PAIRS.maxGap(1), INT64, null, true);
        List<Long> starts = new ArrayList<>();
        finder.add(data(INT64, 0, 1, 2, 3, 4, 5), null, starts::add);
        assertThat(starts).containsExactly(0L, 1L, 2L, 3L, 4L);
        finder.add(data(INT64, 6, 7, 8, 9, 10), null, starts::add);
        assertThat(starts).containsExactly(0L, 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L);
    }

    @Test
    void aGapUpToTheLargestIsAllowed() {
        assertThat(starts(PAIRS.maxGap(4), INT64, 1, 5, 10, 10, 12, 17)).containsExactly(0L, 2L, 3L);
        assertThat(starts(PAIRS.maxGap(Duration.ofHours(47)), DATE, 0, 1, 3)).containsExactly(0L);
    }

    @Test
    void withoutOverlapAWindowBeginsAfterTheLastOrAfterABreak() {
        assertThat(starts(PAIRS.maxGap(1).noOverlap(), INT64, 0, 1, 1, 2, 3, 9, 10, 11))
                .containsExactly(0L, 2L, 5L);
    }

    @Test
    void theWidestGapsAreExact() {
        BigInteger widest = new BigInteger("18446744073709551615");
        BigInteger less = widest.subtract(BigInteger.ONE);
        assertThat(starts(PAIRS.maxGap(widest), INT64, Long.MIN_VALUE, Long.MAX_VALUE))
                .hasSize(1);
        assertThat(starts(PAIRS.maxGap(less), INT64, Long.MIN_VALUE, Long.MAX_VALUE))
                .isEmpty();
        assertThat(starts(PAIRS.maxGap(widest.add(BigInteger.ONE)), UINT64, 0, widest))
                .hasSize(1);
        assertThat(starts(PAIRS.maxGap(less), UINT64, 0, widest)).isEmpty();
        ColumnType nanos = new TimestampType(TimeResolution.NANOS, "UTC");
        long far = 1L << 60;
        assertThat(starts(PAIRS.maxGap(Duration.ofNanos(far)), nanos, -far, 0, far + 1))
                .containsExactly(0L);
    }

    @Test
    void floatsMayBeInfiniteAndTheGapIsAsWideAsTheirNearest() {
        double infinity = Double.POSITIVE_INFINITY;
        assertThat(starts(PAIRS.maxGap(1), FLOAT64, -infinity, 0.0, -0.0, infinity, infinity))
                .containsExactly(1L, 3L);
        assertThat(starts(PAIRS, FLOAT64, -infinity, infinity)).hasSize(1);
        assertThat(starts(PAIRS.maxGap(0.1), FLOAT32, 0, 0.1)).hasSize(1);
        assertThat(starts(PAIRS.maxGap(0.3), FLOAT16, 0, 0.3)).hasSize(1);
        assertThat(starts(PAIRS.maxGap(70_000), FLOAT16, -60_000, 60_000)).isEmpty();
    }

    @Test
    void aTimeThatIsMissingOrGoesBackwardsIsRefused() {
        assertThatThrownBy(() -> starts(PAIRS, INT64, 1, null)).hasMessageStartingWith("is null");
        assertThatThrownBy(() -> starts(PAIRS, FLOAT32, Float.NaN)).hasMessageStartingWith("is NaN");
        assertThatThrownBy(() -> starts(PAIRS, INT64, 2, 1))
                .hasMessageContainingAll("earlier time", "Sort each file by 'time', or set window-entity");
    }

    @Test
    void anEntityThatComesBackIsRefusedUnlessTheCheckIsOff() {
        ColumnData times = data(INT64, 5, 6, 1, 2, 3, 4);
        ColumnData users = data(STRING, null, null, "", "", null, null);
        WindowFinder finder = new WindowFinder(BY_USER, INT64, STRING, true);
        assertThatThrownBy(() -> finder.add(times, users, start -> {}))
                .hasMessageEndingWith("Sort each file by 'user' and then 'time'")
                .isInstanceOfSatisfying(
                        BadRowException.class, e -> assertThat(e.row()).isEqualTo(4));
        assertThat(finder.badColumn()).isEqualTo("user");

        List<Long> starts = new ArrayList<>();
        new WindowFinder(BY_USER, INT64, STRING, false).add(times, users, starts::add);
        assertThat(starts).containsExactly(0L, 2L, 4L);
    }

    @Test
    void bothZerosAreOneEntityAndSoAreAllNans() {
        ColumnData users = data(FLOAT64, 0.0, -0.0, 0.0, Double.NaN, Double.longBitsToDouble(-1));
        List<Long> starts = new ArrayList<>();
        new WindowFinder(BY_USER, INT64, FLOAT64, true).add(data(INT64, 1, 2, 3, 4, 5), users, starts::add);
        assertThat(starts).containsExactly(0L, 1L, 3L);
    }

    @Test
    void ofManyEntitiesTheFirstAndTheLatestAreRemembered() {
        int count = 100_000;
        ColumnData times = data(INT64, Collections.nCopies(count, 0).toArray());
        ColumnData users = data(INT64, LongStream.range(0, count).boxed().toArray());
        WindowFinder finder = new WindowFinder(BY_USER, INT64, INT64, true);
        finder.add(times, users, start -> {});
        finder.add(times.slice(0, 1), users.slice(count / 2, 1), start -> {});
        for (int user : new int[] {0, 20_000, count - 20_000}) {
            WindowFinder another = new WindowFinder(BY_USER, INT64, INT64, true);
            another.add(times, users, start -> {});
            assertThatThrownBy(() -> another.add(times.slice(0, 1), users.slice(user, 1), start -> {}))
                    .hasMessageContaining("comes back");
        }
    }

    @Test
    void typesThatDoNotSuitAreRefused() {
        for (ColumnType type : List.of(BOOL, STRING, new ListType(INT64))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> new WindowFinder(PAIRS, type, null, true))
                    .withMessageStartingWith("window-time is 'time', which is " + type + ". Choose");
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new WindowFinder(PAIRS.maxGap(5), DATE, null, true))
                .withMessageContaining("must be a duration");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new WindowFinder(PAIRS.maxGap(Duration.ofDays(1)), INT64, null, true))
                .withMessageContaining("must be a plain number");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new WindowFinder(BY_USER, INT64, new ListType(INT64), true))
                .withMessageStartingWith("window-entity is 'user', which is list<int64>");
    }

    private static List<Long> starts(SequenceWindows windows, ColumnType type, Object... times) {
        List<Long> starts = new ArrayList<>();
        new WindowFinder(windows, type, null, true).add(data(type, times), null, starts::add);
        return starts;
    }

    private static ColumnData data(ColumnType type, Object... values) {
        return Batches.column(Samples.batch(type, values), 0);
    }
}
