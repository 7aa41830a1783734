package io.millrace.serializers.internal.footer;

import io.millrace.serializers.DatasetException;
import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.InputFile;
import io.millrace.serializers.internal.io.ReaderMemory;
import io.millrace.serializers.internal.schema.FileSchema;
import io.millrace.serializers.internal.schema.Node;
import io.millrace.serializers.internal.schema.SchemaParser;
import io.millrace.tensors.internal.layout.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Reads and checks the footer: the metadata, its length in four bytes, and the magic {@code PAR1}. */
public final class FooterReader {
    private static final int MAGIC = 0x31524150;
    private static final int ENCRYPTED_MAGIC = 0x45524150;
    private static final int TRAILER = 8;
    /** Most footers fit in this, and then cost one request. */
    private static final int FIRST_READ = 64 << 10;

    private static final int LONGEST_FIRST_READ = 4 << 20;

    /** Parsed metadata takes about this many times its stored size. */
    private static final int PARSED_SIZE_FACTOR = 8;

    private FooterReader() {}

    public static Footer read(InputFile file, long memoryLimit) {
        return read(file, FIRST_READ, memoryLimit);
    }

    /** Reads a footer whose length is likely to be known, and then no byte more. */
    public static Footer read(InputFile file, int expectedLength, long memoryLimit) {
        long length = file.length();
        byte[] tail = new byte[(int) Math.min(length, Math.min(expectedLength, LONGEST_FIRST_READ) + TRAILER)];
        file.read(length - tail.length, tail, 0, tail.length);
        int magic = length < TRAILER + 4 ? 0 : Bytes.getInt(tail, tail.length - 4);
        if (magic == ENCRYPTED_MAGIC) {
            throw new DatasetException(file.name() + " is encrypted, and Millrace cannot decrypt Parquet.");
        } else if (magic != MAGIC) {
            BadDataException cause = ForeignFiles.explain(file);
            throw new DatasetException(file.name() + " " + cause.getMessage(), cause);
        }
        try {
            int size = Bytes.getInt(tail, tail.length - TRAILER);
            if (size <= 0 || size > length - TRAILER - 4) {
                throw BadDataException.damaged("its footer claims " + size + " bytes in a file of " + length);
            }
            new ReaderMemory(memoryLimit).check((long) size * PARSED_SIZE_FACTOR, "its footer");
            byte[] bytes = new byte[size];
            int known = Math.min(size, tail.length - TRAILER);
            System.arraycopy(tail, tail.length - TRAILER - known, bytes, size - known, known);
            if (known < size) {
                file.read(length - TRAILER - size, bytes, 0, size - known);
            }
            return parse(bytes, length);
        } catch (BadDataException e) {
            throw new DatasetException(file.name() + ": " + e.getMessage(), e);
        }
    }

    private static Footer parse(byte[] bytes, long fileLength) {
        FileMetaData metadata;
        try {
            // With the true size as its limit, Thrift refuses any longer list or string before allocating it.
            metadata = Util.readFileMetaData(new ByteArrayInputStream(bytes), bytes.length);
        } catch (IOException | RuntimeException | StackOverflowError e) {
            throw new BadDataException(
                    "its footer cannot be parsed. The file is damaged, or uses an encoding or codec newer than this reader.",
                    BadDataException.Kind.DAMAGED);
        }
        FileSchema schema = SchemaParser.parse(metadata.getSchema());
        StatisticsTrust trust = new StatisticsTrust(metadata);
        long dataEnd = fileLength - TRAILER - bytes.length;
        List<RowGroupInfo> groups = new ArrayList<>();
        long rows = 0;
        for (RowGroup group : metadata.getRow_groups()) {
            if (group.getNum_rows() < 0
                    || group.getNum_rows() > Long.MAX_VALUE / 2 - rows
                    || group.getColumnsSize() != schema.leaves().size()) {
                throw BadDataException.damaged("row group " + groups.size() + " claims " + group.getNum_rows()
                        + " rows in " + group.getColumnsSize() + " of "
                        + schema.leaves().size() + " columns");
            }
            List<ChunkInfo> chunks = new ArrayList<>(group.getColumnsSize());
            for (ColumnChunk chunk : group.getColumns()) {
                chunks.add(chunk(chunk, schema.leaves().get(chunks.size()), group.getNum_rows(), dataEnd, trust));
            }
            groups.add(new RowGroupInfo(rows, group.getNum_rows(), chunks));
            rows += group.getNum_rows();
        }
        // Some old writers leave the total at 0.
        if (metadata.getNum_rows() != rows && metadata.getNum_rows() != 0) {
            throw BadDataException.damaged(
                    "its footer claims " + metadata.getNum_rows() + " rows, and its row groups " + rows);
        }
        CRC32C checksum = new CRC32C();
        checksum.update(bytes);
        return new Footer(schema, groups, arrowSchema(metadata), bytes.length, (int) checksum.getValue());
    }

    private static @Nullable String arrowSchema(FileMetaData metadata) {
        for (KeyValue entry :
                metadata.isSetKey_value_metadata() ? metadata.getKey_value_metadata() : List.<KeyValue>of()) {
            if (entry.getKey().equals("ARROW:schema")) {
                return entry.getValue();
            }
        }
        return null;
    }

    private static ChunkInfo chunk(ColumnChunk chunk, Node.Leaf leaf, long rows, long dataEnd, StatisticsTrust trust) {
        ColumnMetaData meta = chunk.getMeta_data();
        if (chunk.isSetCrypto_metadata()) {
            return unsupported("it is encrypted, and Millrace cannot decrypt Parquet.");
        } else if (chunk.isSetFile_path() && !chunk.getFile_path().isEmpty()) {
            return unsupported("its data lies in another file, " + chunk.getFile_path()
                    + ". Read the data files, not their summary.");
        } else if (meta == null || meta.getType() != leaf.physical()) {
            return damaged("its metadata does not match the schema");
        }
        // Some writers say 0 for a dictionary that is absent, or that the data offset already points at.
        long dictionary = meta.getDictionary_page_offset();
        long start =
                dictionary > 0 && dictionary < meta.getData_page_offset() ? dictionary : meta.getData_page_offset();
        long length = meta.getTotal_compressed_size();
        if (start < 4 || length < 0 || length > dataEnd - start) {
            return damaged("it claims " + length + " bytes from byte " + start + ", and the data ends at " + dataEnd);
        } else if (leaf.maxRepetition() == 0 ? meta.getNum_values() != rows : meta.getNum_values() < rows) {
            return damaged("it claims " + meta.getNum_values() + " values for " + rows + " rows");
        }
        return new ChunkInfo(
                start,
                length,
                Math.max(0, meta.getTotal_uncompressed_size()),
                meta.getNum_values(),
                meta.getCodec(),
                trust.of(leaf, meta.getStatistics()),
                trust.isOrdered(leaf)
                        ? extent(chunk.getColumn_index_offset(), chunk.getColumn_index_length(), dataEnd)
                        : null,
                extent(chunk.getOffset_index_offset(), chunk.getOffset_index_length(), dataEnd),
                null);
    }

    private static ChunkInfo.@Nullable Extent extent(long start, int length, long dataEnd) {
        return start > 0 && length > 0 && length <= dataEnd - start ? new ChunkInfo.Extent(start, length) : null;
    }

    private static ChunkInfo unsupported(String reason) {
        return ChunkInfo.unreadable(() -> new BadDataException(reason));
    }

    private static ChunkInfo damaged(String finding) {
        return ChunkInfo.unreadable(() -> BadDataException.damaged(finding));
    }
}
