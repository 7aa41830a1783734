package io.millrace.serializers.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.serializers.DatasetException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.xerial.snappy.Snappy;

/** Large Snappy pages that hardly compress are unpacked as they are read, without the library that packed them. */
class BarelyCompressedPagesTest {
    private static final int VALUES = 70_000;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,false", "true,true"})
    void pagesWithLiteralsAndCopiesReadBackEqual(boolean v2, boolean checksums) throws IOException {
        byte[][] plain = {noise(1), noise(2), noise(3)};
        RawFile.Page[] pages = new RawFile.Page[plain.length];
        for (int i = 0; i < pages.length; i++) {
            pages[i] = page(plain[i], v2, checksums);
        }

        assertThat(OpenFile.firstColumn(folder, file(pages).bytes())).isEqualTo(ints(plain));
    }

    @Test
    void theyNeedNoBufferForTheirStoredBytes() throws IOException {
        byte[] plain = new byte[12 << 20];
        new Random(0).nextBytes(plain);

        try (OpenFile file = new OpenFile(folder, file(page(plain, false, true)).bytes(), 18 << 20)) {
            List<Integer> rows = new ArrayList<>();
            file.read(file.schema(), batch -> rows.add(batch.rowCount()));
            assertThat(rows.stream().mapToInt(Integer::intValue).sum()).isEqualTo(3 << 20);
        }
    }

    @Test
    void aChangedByteIsRefusedWithAChecksumAndNeverCrashesWithout() throws IOException {
        Random random = new Random(5);
        int refused = 0;
        for (int round = 0; round < 120; round++) {
            boolean checksum = round % 4 == 0;
            RawFile.Page page = page(noise(round), round % 3 == 0, checksum);
            // The first bytes are thick with tags.
            page.body()[random.nextInt(round % 2 == 0 ? page.body().length : 24)] ^= (byte) (1 + random.nextInt(255));
            try {
                assertThat(OpenFile.firstColumn(folder, file(page).bytes())).hasSize(VALUES);
                assertThat(checksum).as("round %d was read", round).isFalse();
            } catch (DatasetException e) {
                assertThat(e).hasMessageContaining(OpenFile.NAME).hasMessageContaining("column 'a'");
                refused += checksum ? 0 : 1;
            }
        }
        assertThat(refused).isPositive();
    }

    /** Random bytes with a few repeats, near, far and overlapping. */
    private static byte[] noise(int seed) {
        Random random = new Random(seed);
        byte[] bytes = new byte[4 * VALUES];
        random.nextBytes(bytes);
        for (int block = 0; block + 8_000 < bytes.length; block += 1 << 16) {
            Arrays.fill(bytes, block + 4, block + 300, (byte) 7);
            System.arraycopy(bytes, block + 300, bytes, block + 320, 9);
            System.arraycopy(bytes, block + 300, bytes, block + 5_000, 900);
        }
        return bytes;
    }

    private static RawFile.Page page(byte[] plain, boolean v2, boolean checksum) throws IOException {
        int count = plain.length / 4;
        // One run of "defined", its header padded to four bytes.
        byte[] levels = {
            (byte) (count << 1 | 0x80),
            (byte) (count >>> 6 | 0x80),
            (byte) (count >>> 13 | 0x80),
            (byte) (count >>> 20),
            1
        };
        byte[] unpacked = v2 ? concat(levels, plain) : concat(new byte[] {5, 0, 0, 0}, levels, plain);
        byte[] body = v2 ? concat(levels, Snappy.compress(plain)) : Snappy.compress(unpacked);
        PageHeader header = v2
                ? new PageHeader(PageType.DATA_PAGE_V2, 0, body.length)
                        .setData_page_header_v2(new DataPageHeaderV2(count, 0, count, Encoding.PLAIN, levels.length, 0))
                : RawFile.Page.v1(count, Encoding.RLE, Encoding.PLAIN, body).header();
        if (checksum) {
            CRC32 crc = new CRC32();
            crc.update(body);
            header.setCrc((int) crc.getValue());
        }
        return new RawFile.Page(header.setUncompressed_page_size(unpacked.length), body);
    }

    private static RawFile file(RawFile.Page... pages) {
        RawFile file = RawFile.of(
                "optional int32 a;",
                Arrays.stream(pages).mapToInt(RawFile.Page::entries).sum(),
                pages);
        file.metadata().get(0).setCodec(CompressionCodec.SNAPPY);
        return file;
    }

    private static List<Object> ints(byte[]... parts) {
        IntBuffer values =
                ByteBuffer.wrap(concat(parts)).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
        return IntStream.range(0, values.limit()).<Object>mapToObj(values::get).toList();
    }

    private static byte[] concat(byte[]... parts) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        Arrays.stream(parts).forEach(joined::writeBytes);
        return joined.toByteArray();
    }
}
