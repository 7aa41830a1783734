package io.millrace.cli.internal.demo;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.xerial.snappy.Snappy;

/** Writes noisy points around ten centres. Each row group holds one class, so a model learns well only if shuffled. */
final class SampleDataset {
    static final int CLASSES = 10;
    static final int FEATURES = 64;
    static final int FILES = 4;
    private static final int GROUPS_PER_FILE = CLASSES;
    private static final int ROWS_PER_GROUP = 2_000;
    static final int ROWS = FILES * GROUPS_PER_FILE * ROWS_PER_GROUP;

    private static final MessageType SCHEMA = MessageTypeParser.parseMessageType("""
            message sample {
              required int64 id;
              required int32 label;
              required group features (LIST) { repeated group list { required float element; } }
            }""");

    /** parquet-java's own codecs need Hadoop. */
    private static final class SnappyPages implements CompressionCodecFactory.BytesInputCompressor {
        @Override
        public BytesInput compress(BytesInput page) throws IOException {
            return BytesInput.from(Snappy.compress(page.toInputStream().readAllBytes()));
        }

        @Override
        public CompressionCodecName getCodecName() {
            return CompressionCodecName.SNAPPY;
        }

        @Override
        public void release() {}
    }

    private final ParquetProperties properties =
            ParquetProperties.builder().withDictionaryEncoding(false).build();
    private final Random random = new Random(1);
    private final double[] centres = DoubleStream.generate(() -> 0.35 * random.nextGaussian())
            .limit(CLASSES * FEATURES)
            .toArray();
    private long nextId;

    private SampleDataset() {}

    static void write(Path folder) throws IOException {
        SampleDataset dataset = new SampleDataset();
        for (int file = 0; file < FILES; file++) {
            dataset.writeFile(folder.resolve("part-" + file + ".parquet"));
        }
    }

    private void writeFile(Path path) throws IOException {
        try (ParquetFileWriter file = new ParquetFileWriter(
                new LocalOutputFile(path), SCHEMA, ParquetFileWriter.Mode.CREATE, 0, 0, null, properties)) {
            file.start();
            for (int label = 0; label < GROUPS_PER_FILE; label++) {
                writeGroup(file, label);
            }
            file.end(Map.of());
        }
    }

    private void writeGroup(ParquetFileWriter file, int label) throws IOException {
        try (ColumnChunkPageWriteStore pages =
                        new ColumnChunkPageWriteStore(new SnappyPages(), SCHEMA, new HeapByteBufferAllocator(), 64);
                ColumnWriteStore columns = properties.newColumnWriteStore(SCHEMA, pages)) {
            List<ColumnWriter> writers =
                    SCHEMA.getColumns().stream().map(columns::getColumnWriter).toList();
            for (int row = 0; row < ROWS_PER_GROUP; row++) {
                writers.get(0).write(nextId++, 0, 0);
                writers.get(1).write(label, 0, 0);
                for (int i = 0; i < FEATURES; i++) {
                    writers.get(2)
                            .write((float) (centres[label * FEATURES + i] + random.nextGaussian()), i == 0 ? 0 : 1, 1);
                }
                columns.endRecord();
            }
            file.startBlock(ROWS_PER_GROUP);
            columns.flush();
            pages.flushToFileWriter(file);
            file.endBlock();
        }
    }
}
