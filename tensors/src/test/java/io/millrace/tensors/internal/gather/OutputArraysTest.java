package io.millrace.tensors.internal.gather;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class OutputArraysTest {
    @Test
    void anArrayIsUsedAgainOnlyAfterItsRoundIsGivenBackAndOnlyOnce() {
        OutputArrays arrays = OutputArrays.reused();
        byte[] first = arrays.take(10_000);
        Runnable firstRound = arrays.endRound();
        assertThat(arrays.take(10_000)).isNotSameAs(first);
        arrays.endRound();

        firstRound.run();
        assertThat(arrays.take(10_100)).isSameAs(first);
        assertThat(arrays.take(10_100)).isNotSameAs(first);
    }

    @Test
    void anArrayThatDoesNotFitMakesWayForOneThatDoes() {
        OutputArrays arrays = OutputArrays.reused();
        byte[] first = arrays.take(10_000);
        arrays.endRound().run();
        assertThat(arrays.take(20_000)).hasSizeGreaterThanOrEqualTo(20_000);
        assertThat(arrays.take(10_000)).isNotSameAs(first);
    }

    @Test
    void freshArraysAreNeverUsedAgain() {
        OutputArrays arrays = OutputArrays.fresh();
        byte[] first = arrays.take(10_000);
        arrays.endRound().run();
        assertThat(arrays.take(10_000)).isNotSameAs(first);
    }
}
