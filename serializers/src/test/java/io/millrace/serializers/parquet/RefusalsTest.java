package io.millrace.serializers.parquet;

import static io.millrace.serializers.parquet.RawFile.hex;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.parquet.format.Encoding.PLAIN;
import static org.apache.parquet.format.Encoding.RLE;
import static org.apache.parquet.format.Encoding.RLE_DICTIONARY;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.parquet.RawFile.Page;
import io.millrace.tensors.ScalarType;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.TensorType;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.format.ColumnCryptoMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.EncryptionWithFooterKey;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                          | is empty
            PA                                          | is truncated
            PAR1 and some pages                         | is truncated
            id,label                                    | is not a Parquet file. It looks like text
            ARROW1 and some batches                     | is not a Parquet file. It looks like an Arrow IPC file
            <html>Access denied</html>                  | failed download
            version https://git-lfs.github.com/spec/v1  | git lfs pull
            PARE and a secret footer PARE               | is encrypted
            PAR1 and no footer zzzzPAR1                 | its footer claims
            """)
    void aFileThatIsNotWholeParquetIsToldForWhatItIs(String content, String message) {
        assertRefused(content.getBytes(UTF_8), message);
    }

    @Test
    void anEncryptedColumnUnderAPlainFooterIsNamed() throws IOException {
        RawFile file = oneNumber();
        file.footer()
                .getRow_groups()
                .get(0)
                .getColumns()
                .get(0)
                .setCrypto_metadata(ColumnCryptoMetaData.ENCRYPTION_WITH_FOOTER_KEY(new EncryptionWithFooterKey()));

        assertRefused(file.bytes(), "column 'a'", "is encrypted");
    }

    @Test
    void lzoIsRefusedWithAWayOut() throws IOException {
        RawFile file = oneNumber();
        file.metadata().get(0).setCodec(CompressionCodec.LZO);

        assertRefused(file.bytes(), "column 'a'", "LZO", "Rewrite it");
    }

    @Test
    void aPageOverTheLimitNamesTheOptionToRaise() throws IOException {
        byte[] bytes = RawFile.of("required int64 a;", 1 << 18, Page.v1(1 << 18, RLE, PLAIN, new byte[2 << 20]))
                .bytes();
        try (OpenFile file = new OpenFile(folder, bytes, 1 << 20)) {
            assertThatThrownBy(() -> file.read(file.schema(), batch -> {}))
                    .isInstanceOf(DatasetException.class)
                    .hasMessageContainingAll(OpenFile.NAME, "column 'a'", "a page", "reader-memory");
        }
    }

    @Test
    void aListOfTwoBillionNullsInAFewBytesIsRefused() throws IOException {
        Page page = Page.v1(2_000_000_001, RLE, PLAIN, hex("08000000 0200 80d0acf30e01 06000000 82d0acf30e01"));
        RawFile file =
                RawFile.of("required group a (LIST) { repeated group list { optional int64 element; } }", 1, page);

        assertRefused(file.bytes(), "column 'a.list.element'", "reader-memory");
    }

    @Test
    void aStringLongerThanItsPageIsRefused() throws IOException {
        assertRefused(
                RawFile.of("required binary a;", 1, Page.v1(1, RLE, PLAIN, hex("ffffff7f 61")))
                        .bytes(),
                "column 'a'",
                "damaged");
    }

    @Test
    void anIdBeyondTheDictionaryIsRefused() throws IOException {
        RawFile file = RawFile.of(
                "required int32 a;",
                1,
                Page.dictionary(1, hex("01000000")),
                Page.v1(1, RLE, RLE_DICTIONARY, hex("02 0203")));

        assertRefused(file.bytes(), "beyond its dictionary");
    }

    @ParameterizedTest
    @CsvSource({"1, more rows", "3, fewer rows"})
    void listsThatDoNotAddUpToTheFootersRowsAreRefused(int rows, String message) throws IOException {
        Page twoRows = Page.v1(3, RLE, PLAIN, hex("02000000 0302 02000000 0601 01000000 02000000 03000000"));

        assertRefused(RawFile.of("repeated int32 a;", rows, twoRows).bytes(), message);
    }

    @Test
    void aRowThatBreaksTheDeclaredShapeIsNamedByItsPlaceInTheFile() throws IOException {
        byte[] bytes = PlainColumns.write(
                        10, ParquetProperties.builder().build(), 4, PlainColumns.lists("emb", row -> row == 6 ? 5 : 6))
                .bytes();
        TensorSchema schema = TensorSchema.of().with("emb", TensorType.of(ScalarType.INT64, 2, 3));
        try (OpenFile file = new OpenFile(folder, bytes)) {
            assertThatThrownBy(() -> file.read(schema, batch -> {}))
                    .isInstanceOf(DatasetException.class)
                    .hasMessageContainingAll(OpenFile.NAME, "column 'emb'", "row 6 has 5 values", "2x3");
        }
    }

    @Test
    void aFileThatDoesNotSuitTheSchemaIsNamed() throws IOException {
        try (OpenFile file = new OpenFile(folder, oneNumber().bytes())) {
            assertThatThrownBy(() -> file.reader(0, TensorSchema.of().with("a", ScalarType.FLOAT32), 0, 1))
                    .hasMessageContainingAll(OpenFile.NAME, "'a' is int32 here, but float32");
        }
    }

    private static RawFile oneNumber() {
        return RawFile.of("required int32 a;", 1, Page.v1(1, RLE, PLAIN, hex("01000000")));
    }

    private void assertRefused(byte[] bytes, String... parts) {
        assertThatThrownBy(() -> OpenFile.firstColumn(folder, bytes))
                .isInstanceOf(DatasetException.class)
                .hasMessageContaining(OpenFile.NAME)
                .hasMessageContainingAll(parts);
    }
}
