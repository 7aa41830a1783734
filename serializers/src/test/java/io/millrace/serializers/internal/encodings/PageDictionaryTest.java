package io.millrace.serializers.internal.encodings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.serializers.internal.io.ByteCursor;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.tensors.internal.layout.Layouts;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PageDictionaryTest {
    private final ReaderMemory memory = new ReaderMemory(1 << 20, 1 << 20);
    private final ValueBuffer target = new ValueBuffer(2, false, memory, new int[8]);

    /** Reads 12 ids, in a run of ten times 1 and a run of twice 0. */
    private int readStripped(String... entries) {
        ByteBuffer page = ByteBuffer.allocate(100).order(ByteOrder.LITTLE_ENDIAN);
        Stream.of(entries).forEach(entry -> page.putInt(entry.length()).put(entry.getBytes(UTF_8)));
        PageDictionary dictionary =
                new PageDictionary(page.array(), page.position(), entries.length, Layouts.VARIABLE, memory);
        ByteCursor ids = new ByteCursor(new byte[] {1, 20, 1, 4, 0}, 0, 5);
        return new DictionaryDecoder(ids, dictionary).readStripped(12, "head".getBytes(UTF_8), target);
    }

    @Test
    void cellsThatShareTheHeaderAreGatheredWithoutIt() {
        assertThat(readStripped("headab", "headcd")).isEqualTo(12);
        assertThat(new String(target.bytes, 0, 24, UTF_8)).isEqualTo("cd".repeat(10) + "abab");
    }

    @Test
    void oneEntryOfAnotherHeaderOrLengthLeavesAllToBeDecoded() {
        assertThat(readStripped("headab", "HEADcd")).isZero();
        assertThat(readStripped("headab", "headc")).isZero();
        assertThat(readStripped("headabc", "headcde")).isZero();
        assertThat(target.count()).isZero();
    }
}
