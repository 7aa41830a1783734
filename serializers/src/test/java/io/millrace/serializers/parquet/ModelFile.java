package io.millrace.serializers.parquet;

import io.millrace.serializers.parquet.Model.Cell;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.deltalengthbytearray.DeltaLengthByteArrayValuesWriter;
import org.apache.parquet.column.values.factory.DefaultValuesWriterFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Rows of models, and the file that parquet-java writes for them. */
record ModelFile(List<Model> columns, List<List<Cell>> rows, byte[] bytes) {
    /** Every codec that the reader knows. */
    static final List<CompressionCodecName> CODECS = Arrays.stream(CompressionCodecName.values())
            .filter(codec -> codec != CompressionCodecName.LZO)
            .toList();

    /** A file with a random schema, random rows and random settings of the writer. */
    static ModelFile random(Random random, int mostRows, CompressionCodecName codec, boolean checksums) {
        List<Model> columns = new RandomFields(random).fields(6, random.nextInt(5));
        List<List<Cell>> rows = new ArrayList<>();
        long values = 0;
        for (int left = 1 + random.nextInt(mostRows); left > 0 && values < 40L * mostRows; left--) {
            rows.add(
                    columns.stream().map(column -> column.cells().apply(random)).toList());
            values += rows.get(rows.size() - 1).stream()
                    .mapToLong(cell -> count(cell.expected()))
                    .sum();
        }
        ParquetProperties.Builder properties = ParquetProperties.builder()
                .withWriterVersion(random.nextBoolean() ? WriterVersion.PARQUET_1_0 : WriterVersion.PARQUET_2_0)
                .withDictionaryEncoding(random.nextBoolean())
                .withDictionaryPageSize(64 << random.nextInt(10))
                .withExtendedByteStreamSplitEncoding(random.nextInt(4) == 0)
                .withPageSize(128 << random.nextInt(12))
                .withPageRowCountLimit(4 << random.nextInt(12))
                .withMinRowCountForPageSizeCheck(1 + random.nextInt(20))
                .withPageWriteChecksumEnabled(checksums);
        if (random.nextInt(5) == 0) {
            properties.withValuesWriterFactory(new DeltaLengths());
        }
        int groupRows = random.nextBoolean() ? rows.size() : 1 + rows.size() / 6 + random.nextInt(rows.size());
        return write(columns, rows, properties.build(), codec, groupRows);
    }

    static ModelFile write(
            List<Model> columns,
            List<List<Cell>> rows,
            ParquetProperties properties,
            CompressionCodecName codec,
            int groupRows) {
        MessageType schema =
                new MessageType("rows", columns.stream().map(Model::stored).toList());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            ParquetFileWriter file = new ParquetFileWriter(
                    new MemoryFile(bytes), schema, ParquetFileWriter.Mode.CREATE, 1 << 30, 0, null, properties);
            file.start();
            for (int from = 0; from < rows.size(); from += groupRows) {
                List<List<Cell>> group = rows.subList(from, Math.min(from + groupRows, rows.size()));
                ColumnChunkPageWriteStore pages = new ColumnChunkPageWriteStore(
                        Compressors.of(codec),
                        schema,
                        properties.getAllocator(),
                        64,
                        properties.getPageWriteChecksumEnabled());
                ColumnWriteStore store = properties.newColumnWriteStore(schema, pages);
                RecordConsumer out = new ColumnIOFactory().getColumnIO(schema).getRecordWriter(store);
                for (List<Cell> row : group) {
                    out.startMessage();
                    Model.writeFields(out, columns, row);
                    out.endMessage();
                }
                out.flush();
                file.startBlock(group.size());
                store.flush();
                pages.flushToFileWriter(file);
                file.endBlock();
            }
            file.end(Map.of());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new ModelFile(columns, rows, bytes.toByteArray());
    }

    /** The values that a column, or a struct's field named like {@code a.b}, should be read as. */
    List<Object> expected(String name) {
        String[] path = name.split("\\.");
        int index = columns.stream()
                .map(column -> column.stored().getName())
                .toList()
                .indexOf(path[0]);
        List<Object> values = new ArrayList<>();
        for (List<Cell> row : rows) {
            Object value = row.get(index).expected();
            for (int i = 1; i < path.length && value != null; i++) {
                value = ((Map<?, ?>) value).get(path[i]);
            }
            values.add(value);
        }
        return values;
    }

    private static long count(Object value) {
        if (value instanceof Map.Entry<?, ?> entry) {
            return 1 + count(entry.getValue());
        }
        Object items = value instanceof Map<?, ?> map ? map.values() : value;
        return items instanceof Collection<?> all
                ? 1 + all.stream().mapToLong(ModelFile::count).sum()
                : 1;
    }

    /** parquet-java can write DELTA_LENGTH_BYTE_ARRAY, but never chooses it. */
    static final class DeltaLengths extends DefaultValuesWriterFactory {
        @Override
        public ValuesWriter newValuesWriter(ColumnDescriptor column) {
            return column.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BINARY
                    ? new DeltaLengthByteArrayValuesWriter(64, 1 << 20, new HeapByteBufferAllocator())
                    : super.newValuesWriter(column);
        }
    }

    private record MemoryFile(ByteArrayOutputStream bytes) implements OutputFile {
        @Override
        public PositionOutputStream create(long blockSize) {
            return new DelegatingPositionOutputStream(bytes) {
                @Override
                public long getPos() {
                    return bytes.size();
                }
            };
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSize) {
            return create(blockSize);
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }
    }
}
