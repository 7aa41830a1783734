package io.millrace.tensors.internal.layout;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BitsTest {
    @Test
    void theLowestBitOfAByteComesFirst() {
        byte[] bits = new byte[2];
        Bits.set(bits, 0);
        Bits.set(bits, 15);

        assertThat(bits).containsExactly(1, -128);
        assertThat(IntStream.range(0, 16).filter(i -> Bits.get(bits, i))).containsExactly(0, 15);
    }

    @Test
    void byteCountsRoundUpWithoutOverflow() {
        assertThat(IntStream.of(0, 1, 8, 9, Integer.MAX_VALUE).map(Bits::bytesFor))
                .containsExactly(0, 1, 1, 2, 1 << 28);
    }

    @Test
    void everyRangeIsSetCountedSlicedAndCopiedAsABitSetDoesIt() {
        Random random = new Random(1);
        byte[] source = new byte[20];
        for (int from = 0; from <= 160; from++) {
            for (int count = 0; from + count <= 160; count++) {
                random.nextBytes(source);
                BitSet range = BitSet.valueOf(source).get(from, from + count);
                assertThat(Bits.count(source, from, count)).isEqualTo(range.cardinality());
                assertThat(BitSet.valueOf(Bits.slice(source, from, count))).isEqualTo(range);

                int at = random.nextInt(161 - count);
                BitSet expected = new BitSet();
                expected.set(0, at);
                expected.set(at + count, 160);
                range.stream().forEach(bit -> expected.set(at + bit));
                byte[] target = new byte[20];
                Bits.setRange(target, 0, at);
                Bits.setRange(target, at + count, 160 - at - count);
                Bits.copy(source, from, target, at, count);
                assertThat(BitSet.valueOf(target)).isEqualTo(expected);
            }
        }
    }
}
