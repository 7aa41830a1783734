package io.millrace.tensors.internal.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SeededRandomTest {
    @Test
    void itGivesThePublishedSplitMix64Sequence() {
        SeededRandom random = new SeededRandom(1_234_567);

        assertThat(LongStream.generate(random::nextLong).limit(5).mapToObj(Long::toUnsignedString))
                .containsExactly(
                        "6457827717110365317",
                        "3203168211198807973",
                        "9817491932198370423",
                        "4593380528125082431",
                        "16408922859458223821");
    }

    /** Saved positions count rows of these orders, so a change here breaks every job that resumes. */
    @Test
    void theOrderOfASeedNeverChanges() {
        assertThat(new SeededRandom(42).permutation(10)).containsExactly(4, 6, 1, 8, 2, 5, 9, 3, 0, 7);
        assertThat(new SeededRandom(42, 3, 1).permutation(10)).containsExactly(5, 3, 9, 7, 1, 4, 0, 8, 6, 2);
    }

    @Test
    void eachSeedAndListOfKeysHasItsOwnSequence() {
        List<Long> firsts = new ArrayList<>();
        for (int a = 0; a < 30; a++) {
            firsts.add(new SeededRandom(a).nextLong());
            for (int b = 0; b < 30; b++) {
                firsts.add(new SeededRandom(a, b).nextLong());
                firsts.add(new SeededRandom(0, a, b).nextLong());
            }
        }
        assertThat(firsts).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(ints = {24, 24 * 89_478_485})
    void numbersAreUniformBelowTheirBound(int bound) {
        SeededRandom random = new SeededRandom(1);

        assertUniformOver24(IntStream.range(0, 48_000).mapToObj(i -> random.nextInt(bound) / (bound / 24)));
    }

    @Test
    void allOrdersOfFourAreEquallyLikelyAcrossEpochs() {
        assertUniformOver24(IntStream.range(0, 48_000)
                .mapToObj(epoch -> Arrays.toString(new SeededRandom(7, epoch).permutation(4))));
    }

    /** With 23 degrees of freedom, chi-squared passes 49.7 once in a thousand times. */
    private static void assertUniformOver24(Stream<?> samples) {
        Map<Object, Long> counts = samples.collect(Collectors.groupingBy(sample -> sample, Collectors.counting()));

        assertThat(counts).hasSize(24);
        assertThat(counts.values().stream()
                        .mapToDouble(count -> Math.pow(count - 2000, 2) / 2000)
                        .sum())
                .isLessThan(49.7);
    }
}
