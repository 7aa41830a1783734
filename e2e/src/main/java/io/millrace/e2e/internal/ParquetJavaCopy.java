package io.millrace.e2e.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;

/** Writes a dataset's rows again with parquet-java, with its defaults and Snappy, as Spark would. */
public final class ParquetJavaCopy {
    private ParquetJavaCopy() {}

    /** Takes a folder of files, and one for their copies. */
    public static void main(String[] args) throws IOException {
        try (Stream<Path> files = Files.list(Path.of(args[0]))) {
            files.filter(file -> file.toString().endsWith(".parquet")).toList().parallelStream()
                    .forEach(file -> copy(file, Path.of(args[1]).resolve(file.getFileName())));
        }
    }

    private static void copy(Path from, Path to) {
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(from))) {
            MessageType schema = reader.getFileMetaData().getSchema();
            try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(to))
                    .withType(schema)
                    .withCompressionCodec(CompressionCodecName.SNAPPY)
                    .build()) {
                for (PageReadStore group = reader.readNextRowGroup();
                        group != null;
                        group = reader.readNextRowGroup()) {
                    RecordReader<Group> rows = new ColumnIOFactory()
                            .getColumnIO(schema)
                            .getRecordReader(group, new GroupRecordConverter(schema));
                    for (long row = 0; row < group.getRowCount(); row++) {
                        writer.write(rows.read());
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
