package io.millrace.tensors.internal.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class Float16Test {
    private static final int INFINITY = 0x7C00;

    @Test
    void everyBitPatternSurvivesARoundTripAndEveryNanStaysOne() {
        for (int bits = 0; bits < 65_536; bits++) {
            boolean nan = (bits & 0x7FFF) > INFINITY;
            float value = Float16.toFloat((short) bits);

            assertThat(Float.isNaN(value)).isEqualTo(nan);
            assertThat(bitsOf(value)).isEqualTo(nan ? 0x7E00 : bits);
        }
    }

    @Test
    void theLandmarksHaveTheirStandardValues() {
        assertThat(IntStream.of(0x0001, 0x03FF, 0x0400, 0x3C00, 0x3C01, 0x7BFF, 0x8000, 0xC000, 0xFC00)
                        .mapToObj(bits -> Float16.toFloat((short) bits)))
                .containsExactly(
                        0x1p-24f, 0x3FFp-24f, 0x1p-14f, 1f, 1.0009765625f, 65_504f, -0f, -2f, Float.NEGATIVE_INFINITY);
    }

    @Test
    void valuesBetweenNeighboursGoToTheNearerAndTiesToTheEvenOne() {
        for (int low = 0; low < INFINITY - 1; low++) {
            double middle = ((double) Float16.toFloat((short) low) + Float16.toFloat((short) (low + 1))) / 2;

            assertThat(bitsOf(Math.nextDown(middle))).isEqualTo(low);
            assertThat(bitsOf(middle)).isEqualTo(low + (low & 1));
            assertThat(bitsOf(Math.nextUp(middle))).isEqualTo(low + 1);
        }
    }

    @Test
    void valuesOutOfRangeBecomeInfinityOrZero() {
        assertThat(bitsOf(Math.nextDown(65_520.0))).isEqualTo(0x7BFF);
        assertThat(bitsOf(65_520)).isEqualTo(INFINITY);
        assertThat(bitsOf(-Double.MIN_VALUE)).isEqualTo(0x8000);
    }

    private static int bitsOf(double value) {
        return Short.toUnsignedInt(Float16.fromDouble(value));
    }
}
