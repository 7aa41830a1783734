package io.millrace.serializers.parquet;

import static io.millrace.serializers.parquet.Written.column;
import static io.millrace.tensors.ScalarType.BINARY;
import static io.millrace.tensors.ScalarType.FLOAT64;
import static io.millrace.tensors.ScalarType.INT32;
import static io.millrace.tensors.ScalarType.INT64;
import static io.millrace.tensors.ScalarType.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.serializers.internal.writing.Compression;
import io.millrace.serializers.internal.writing.FileLayout;
import io.millrace.serializers.internal.writing.PageCompressor;
import io.millrace.serializers.internal.writing.ParquetWriter;
import io.millrace.tensors.StructType;
import io.millrace.tensors.TensorBatch;
import io.millrace.tensors.TensorBatchBuilder;
import io.millrace.tensors.TensorField;
import io.millrace.tensors.TensorSchema;
import io.millrace.tensors.TensorType;
import io.millrace.tensors.TimeResolution;
import io.millrace.tensors.TimeType;
import io.millrace.tensors.TimestampType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WrittenLayoutTest {
    private final Random random = new Random(1);

    @TempDir
    Path folder;

    @Test
    void rowGroupsAndPagesAreCutByBytesWhereverBatchesEnd() throws IOException {
        TensorBatch rows = column(INT64, random.longs(2500).boxed());
        RawFile file = Written.of(
                        new FileLayout(8000, 800, Compression.NONE, List.of()),
                        rows.schema(),
                        List.of(rows.slice(0, 77), rows.slice(77, 2423)))
                .raw();

        assertThat(file.footer().getRow_groups())
                .extracting(RowGroup::getNum_rows)
                .containsExactly(1000L, 1000L, 500L);
        assertThat(file.pages()).hasSize(25).allMatch(page -> page.entries() == 100);
    }

    @Test
    void aRowLargerThanAPageOrARowGroupGetsOneOfItsOwn() throws IOException {
        TensorBatch rows = column(BINARY, Stream.of(new byte[3], new byte[5000], new byte[3], new byte[3]));
        Written written = Written.of(new FileLayout(1000, 100, Compression.SNAPPY, List.of()), rows);

        assertThat(written.raw().footer().getRow_groups())
                .extracting(RowGroup::getNum_rows)
                .containsExactly(1L, 1L, 2L);
        assertThat(OpenFile.firstColumn(folder, written.bytes())).isEqualTo(OpenFile.values(rows.column(0)));
    }

    @Test
    void everyPageHasAChecksumThatCatchesAFlippedBit() throws IOException {
        Written written = Written.of(
                FileLayout.DEFAULT, column(FLOAT64, random.doubles(10_000).boxed()));
        assertThat(written.raw().pages()).allMatch(page -> page.header().isSetCrc());

        written.bytes()[50_000] ^= 1;
        assertThatThrownBy(() -> OpenFile.firstColumn(folder, written.bytes())).hasMessageContaining("checksum");
    }

    @Test
    void randomFloatsGetNeitherADictionaryNorCompression() throws IOException {
        RawFile file = Written.of(
                        FileLayout.DEFAULT,
                        column(
                                TensorType.of(FLOAT64, 400),
                                Stream.generate(() -> random.doubles(400).toArray())
                                        .limit(100)))
                .raw();

        assertThat(file.metadata().get(0).getCodec()).isEqualTo(CompressionCodec.UNCOMPRESSED);
        assertThat(file.metadata().get(0).isSetDictionary_page_offset()).isFalse();
        ColumnChunk chunk = file.footer().getRow_groups().get(0).getColumns().get(0);
        assertThat(List.of(chunk.getOffset_index_length(), chunk.getColumn_index_length()))
                .allMatch(length -> length > 0);
    }

    @Test
    void nansAreCountedInEveryPageAndChunkOfFloats() throws IOException {
        TensorBatch rows = column(
                FLOAT64,
                IntStream.range(0, 3000)
                        .mapToObj(i -> i >= 2000 ? null : i < 1000 && i % 250 == 150 ? Double.NaN : 1.0 * i));
        assertThat(Written.of(new FileLayout(1 << 20, 800, Compression.NONE, List.of()), rows)
                        .raw()
                        .metadata()
                        .get(0)
                        .getStatistics()
                        .getNan_count())
                .isEqualTo(4);
        assertThat(Written.of(FileLayout.DEFAULT, rows.slice(2000, 10))
                        .raw()
                        .metadata()
                        .get(0)
                        .getStatistics()
                        .isSetNan_count())
                .isTrue();
    }

    @Test
    void localTimesHaveTheOldAnnotationsToo() throws IOException {
        TensorSchema schema = TensorSchema.of()
                .with("time", new TimeType(TimeResolution.MILLIS))
                .with("stamp", new TimestampType(TimeResolution.MICROS, null))
                .with("fine", new TimestampType(TimeResolution.NANOS, null));
        assertThat(Written.of(
                                FileLayout.DEFAULT,
                                TensorBatch.builder(schema)
                                        .addRow(null, null, null)
                                        .build())
                        .raw()
                        .footer()
                        .getSchema())
                .extracting(SchemaElement::getConverted_type)
                .containsExactly(null, ConvertedType.TIME_MILLIS, ConvertedType.TIMESTAMP_MICROS, null);
    }

    @Test
    void aFileNamesTheVersionThatWroteIt() throws IOException {
        String pom = Files.readString(Path.of("pom.xml"));
        String version = Pattern.compile("<version>([0-9.]+)")
                .matcher(pom)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        assertThat(Written.of(FileLayout.DEFAULT, column(INT64, Stream.of(1L)))
                        .raw()
                        .footer()
                        .getCreated_by())
                .startsWith("millrace version " + version + " ");
    }

    @Test
    void aChunkThatBeginsWithNullsIsStillCompressed() throws IOException {
        TensorBatch rows = column(INT64, LongStream.range(0, 50_000).mapToObj(i -> i < 10_000 ? null : i));

        assertThat(Written.of(FileLayout.DEFAULT, rows).raw().metadata().get(0).getCodec())
                .isEqualTo(CompressionCodec.SNAPPY);
    }

    @Test
    void thousandsOfCategoriesGetADictionaryThoughTheFirstPageHardlyRepeats() throws IOException {
        TensorBatch rows = column(STRING, random.ints(100_000, 0, 5000).mapToObj(i -> "category " + i));
        Written written = Written.of(FileLayout.DEFAULT, rows);

        assertThat(encodings(written)).containsExactly(Encoding.RLE_DICTIONARY);
        assertThat(written.raw().metadata().get(0).getSize_statistics().getUnencoded_byte_array_data_bytes())
                .isEqualTo(rows.sizeInBytes() - 4 * 100_000);
        assertThat(OpenFile.firstColumn(folder, written.bytes())).isEqualTo(OpenFile.values(rows.column(0)));
    }

    @Test
    void aDictionaryThatFillsUpIsFollowedByPlainPages() throws IOException {
        TensorBatch rows = column(INT32, IntStream.range(0, 200_000).mapToObj(i -> i < 50_000 ? i / 40 % 7 : i));
        Written written = Written.of(FileLayout.DEFAULT, rows);

        assertThat(encodings(written)).containsExactly(Encoding.RLE_DICTIONARY, Encoding.PLAIN);
        assertThat(written.raw().pages().get(0).header().getUncompressed_page_size())
                .isLessThanOrEqualTo(128 << 10);
        assertThat(OpenFile.firstColumn(folder, written.bytes())).isEqualTo(OpenFile.values(rows.column(0)));
    }

    @Test
    void parquetJavaFindsEveryKeyInItsRowGroupsBloomFilterAndFewOthers() throws IOException {
        TensorBatchBuilder rows = TensorBatch.builder(
                TensorSchema.of().with("id", INT64).with("user", StructType.of(new TensorField("name", STRING))));
        LongStream.range(0, 20_000).forEach(id -> rows.addRow(2 * id, Map.of("name", "u" + id / 4)));
        Written written =
                Written.of(new FileLayout(100_000, 1000, Compression.SNAPPY, List.of("id", "user.name")), rows.build());

        try (ParquetFileReader reader = ParquetFileReader.open(written.saveIn(folder))) {
            long id = 0;
            int others = 0;
            for (BlockMetaData group : reader.getRowGroups()) {
                BloomFilter ids = reader.readBloomFilter(group.getColumns().get(0));
                BloomFilter names = reader.readBloomFilter(group.getColumns().get(1));
                for (long end = id + group.getRowCount(); id < end; id++) {
                    assertThat(ids.findHash(ids.hash(2 * id))
                                    && names.findHash(names.hash(Binary.fromString("u" + id / 4))))
                            .isTrue();
                    others += ids.findHash(ids.hash(2 * id + 1)) ? 1 : 0;
                }
            }
            assertThat(reader.getRowGroups()).hasSizeGreaterThan(2);
            assertThat(others).isLessThan(400);
        }
    }

    @Test
    void endingARowGroupFreesWhatTheWriterHolds() throws IOException {
        TensorBatch rows = column(FLOAT64, random.doubles(200_000).boxed());
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ParquetWriter writer =
                new ParquetWriter(out, rows.schema(), FileLayout.DEFAULT, Map.of(), new PageCompressor());
        writer.write(rows);
        assertThat(writer.heldBytes()).isBetween(1_600_000L, 1_800_000L);

        writer.endRowGroup();
        assertThat(writer.heldBytes()).isLessThan(10_000);
        assertThat(writer.fileBytes()).isEqualTo(out.size()).isGreaterThan(1_600_000);
    }

    private static List<Encoding> encodings(Written written) throws IOException {
        return written.raw().pages().stream()
                .filter(page -> page.entries() > 0)
                .map(page -> page.header().getData_page_header().getEncoding())
                .distinct()
                .toList();
    }
}
