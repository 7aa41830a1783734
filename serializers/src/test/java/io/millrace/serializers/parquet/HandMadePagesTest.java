package io.millrace.serializers.parquet;

import static io.millrace.serializers.parquet.RawFile.hex;
import static org.apache.parquet.format.Encoding.BIT_PACKED;
import static org.apache.parquet.format.Encoding.PLAIN;
import static org.apache.parquet.format.Encoding.RLE;
import static org.apache.parquet.format.Encoding.RLE_DICTIONARY;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.serializers.internal.rows.RowReader;
import io.millrace.serializers.parquet.RawFile.Page;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.TimeZone;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pages that parquet-java does not write, spelled out from the format's specification. */
class HandMadePagesTest {
    private static final String LIST = "optional group a (LIST) { repeated group list { optional int32 element; } }";

    @TempDir
    Path folder;

    @Test
    void legacyLevelsArePackedFromTheHighBit() throws IOException {
        // Repetition 0 1 0 0 0 1 in one bit each, and definition 3 2 1 0 3 3 in two.
        Page page = Page.v1(6, BIT_PACKED, PLAIN, hex("44 e4f0 05000000 06000000 07000000"));

        assertThat(read(RawFile.of(LIST, 4, page)))
                .containsExactly(Arrays.asList(5, null), List.of(), null, List.of(6, 7));
    }

    @Test
    void aRowMayRunOnThroughSeveralPages() throws IOException {
        assertThat(read(spanningRows())).containsExactly(List.of(1), List.of(2, 3, 4, 5), List.of(6));
    }

    @Test
    void skippingAndStoppingKeepARowThatSpansPagesWhole() throws IOException {
        try (OpenFile file = new OpenFile(folder, spanningRows().bytes());
                RowReader stopping = file.reader(0, file.schema(), 0, 2);
                RowReader skipping = file.reader(0, file.schema(), 2, 3)) {

            assertThat(OpenFile.values(stopping.read(0).column(0))).containsExactly(List.of(1), List.of(2, 3, 4, 5));
            assertThat(OpenFile.values(skipping.read(0).column(0))).containsExactly(List.of(6));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "RLE_DICTIONARY", "DELTA_BINARY_PACKED", "BYTE_STREAM_SPLIT"})
    void aPageOfNullsNeedsNoValuesSection(Encoding encoding) throws IOException {
        RawFile file = RawFile.of(
                "optional int32 a;",
                3,
                Page.v1(2, RLE, encoding, hex("02000000 0400")),
                Page.v1(1, RLE, PLAIN, hex("02000000 0201 09000000")));

        assertThat(read(file)).containsExactly(null, null, 9);
    }

    @ParameterizedTest
    @EnumSource(names = {"SNAPPY", "GZIP", "ZSTD", "LZ4_RAW"})
    void aSecondVersionPageOfNullsNeedsNoCompressedPart(CompressionCodec codec) throws IOException {
        PageHeader header = new PageHeader(PageType.DATA_PAGE_V2, 2, 2)
                .setData_page_header_v2(new DataPageHeaderV2(2, 2, 2, PLAIN, 2, 0));
        RawFile file = RawFile.of("optional float a;", 2, new Page(header, hex("0400")));
        file.metadata().get(0).setCodec(codec);

        assertThat(read(file)).containsExactly(null, null);
    }

    @Test
    void theOldLz4CodecMayHoldABareBlock() throws IOException {
        Page page = Page.v1(2, RLE, PLAIN, hex("80 01000000 02000000"));
        page.header().setUncompressed_page_size(8);
        RawFile file = RawFile.of("required int32 a;", 2, page);
        file.metadata().get(0).setCodec(CompressionCodec.LZ4);

        assertThat(read(file)).containsExactly(1, 2);
    }

    @Test
    void emptyPagesAndIndexPagesArePassedOver() throws IOException {
        RawFile file = RawFile.of(
                "required int32 a;",
                1,
                new Page(new PageHeader(PageType.INDEX_PAGE, 2, 2), hex("ffff")),
                Page.v1(0, RLE, PLAIN, hex("")),
                Page.v1(1, RLE, PLAIN, hex("04000000")));

        assertThat(read(file)).containsExactly(4);
    }

    @Test
    void theLastGroupOfPackedIdsNeedsNoPadding() throws IOException {
        RawFile file = RawFile.of(
                "required int32 a;",
                2,
                Page.dictionary(2, hex("0a000000 0b000000")),
                Page.v1(2, RLE, RLE_DICTIONARY, hex("04 03 01")));

        assertThat(read(file)).containsExactly(11, 10);
    }

    @Test
    void aMapWithoutValuesIsAListOfItsKeys() throws IOException {
        RawFile file = RawFile.of(
                "required group a (MAP) { repeated group key_value { required int32 key; } }",
                1,
                Page.v1(2, RLE, PLAIN, hex("02000000 0302 02000000 0401 01000000 02000000")));

        assertThat(read(file)).containsExactly(List.of(1, 2));
    }

    @Test
    void anIntervalFromParquetJavaIsItsTwelveBytes() throws IOException {
        byte[] interval = hex("01000000 02000000 03000000");

        assertThat(read(RawFile.of(
                        "required fixed_len_byte_array(12) a (INTERVAL);", 1, Page.v1(1, RLE, PLAIN, interval))))
                .containsExactly(ByteBuffer.wrap(interval));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Pacific/Kiritimati", "America/St_Johns"})
    void int96MeansTheSameInEveryTimeZone(String zone) throws IOException {
        // 3,600,000,001,999 nanoseconds into Julian day 2,451,545.
        RawFile file = RawFile.of("required int96 a;", 1, Page.v1(1, RLE, PLAIN, hex("cfa7b83046030000 59682500")));
        TimeZone before = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        try {
            assertThat(read(file)).containsExactly(LocalDateTime.parse("2000-01-01T01:00:00.000001"));
        } finally {
            TimeZone.setDefault(before);
        }
    }

    /** The repetition levels of its pages are 0 0, then 1 1, then 1 0. */
    private static RawFile spanningRows() {
        return RawFile.of(
                "repeated int32 a;",
                3,
                Page.v1(2, RLE, PLAIN, hex("02000000 0400 02000000 0401 01000000 02000000")),
                Page.v1(2, RLE, PLAIN, hex("02000000 0401 02000000 0401 03000000 04000000")),
                Page.v1(2, RLE, PLAIN, hex("02000000 0301 02000000 0401 05000000 06000000")));
    }

    private List<Object> read(RawFile file) throws IOException {
        return OpenFile.firstColumn(folder, file.bytes());
    }
}
