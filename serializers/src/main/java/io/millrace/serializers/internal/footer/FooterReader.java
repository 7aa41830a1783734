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
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** Reads and checks the footer: the metadata, its length in four bytes, and the magic {@code PAR1}. */
public final class FooterReader {
    private static final int MAGIC = 0x31524150;
    private static final int ENCRYPTED_MAGIC = 0x45524150;
    private static final int TRAILER = 8;
    /** Most footers fit in this, and then cost one request. */
    private static final int FIRST_READ = 64 << 10;
    /** Parsed metadata takes about this many times its stored size. */
    private static final int PARSED_SIZE_FACTOR = 8;

    private FooterReader() {}

    public static Footer read(InputFile file, long memoryLimit) {
        long length = file.length();
        byte[] tail = new byte[(int) Math.min(length, FIRST_READ)];
        file.read(length - tail.length, tail, 0, tail.length);
        int magic = tail.length < TRAILER + 4 ? 0 : Bytes.getInt(tail, tail.length - 4);
        if (magic != MAGIC) {
            throw new DatasetException(file.name() + " "
                    + (magic == ENCRYPTED_MAGIC
                            ? "is encrypted, and Millrace cannot decrypt Parquet."
                            : ForeignFiles.explain(file)));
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
                    "its footer cannot be parsed. The file is damaged, or uses an encoding or codec newer than this reader.");
        }
        FileSchema schema = SchemaParser.parse(metadata.getSchema());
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
                chunks.add(chunk(chunk, schema.leaves().get(chunks.size()), group.getNum_rows(), dataEnd));
            }
            rows += group.getNum_rows();
            groups.add(new RowGroupInfo(group.getNum_rows(), chunks));
        }
        // Some old writers leave the total at 0.
        if (metadata.getNum_rows() != rows && metadata.getNum_rows() != 0) {
            throw BadDataException.damaged(
                    "its footer claims " + metadata.getNum_rows() + " rows, and its row groups " + rows);
        }
        CRC32C checksum = new CRC32C();
        checksum.update(bytes);
        return new Footer(schema, groups, bytes.length, (int) checksum.getValue());
    }

    private static ChunkInfo chunk(ColumnChunk chunk, Node.Leaf leaf, long rows, long dataEnd) {
        ColumnMetaData meta = chunk.getMeta_data();
        if (chunk.isSetCrypto_metadata()) {
            return unreadable("it is encrypted, and Millrace cannot decrypt Parquet.");
        } else if (chunk.isSetFile_path() && !chunk.getFile_path().isEmpty()) {
            return unreadable("its data lies in another file, " + chunk.getFile_path()
                    + ". Read the data files, not their summary.");
        } else if (meta == null || meta.getType() != leaf.physical()) {
            return unreadable("its metadata does not match the schema. The file is damaged.");
        }
        // Some writers say 0 for a dictionary that is absent, or that the data offset already points at.
        long dictionary = meta.getDictionary_page_offset();
        long start =
                dictionary > 0 && dictionary < meta.getData_page_offset() ? dictionary : meta.getData_page_offset();
        long length = meta.getTotal_compressed_size();
        if (start < 4 || length < 0 || length > dataEnd - start) {
            return unreadable("it claims " + length + " bytes from byte " + start + ", and the data ends at " + dataEnd
                    + ". The file is damaged.");
        } else if (leaf.maxRepetition() == 0 ? meta.getNum_values() != rows : meta.getNum_values() < rows) {
            return unreadable(
                    "it claims " + meta.getNum_values() + " values for " + rows + " rows. The file is damaged.");
        }
        return new ChunkInfo(
                start,
                length,
                Math.max(0, meta.getTotal_uncompressed_size()),
                meta.getNum_values(),
                meta.getCodec(),
                null);
    }

    private static ChunkInfo unreadable(String obstacle) {
        return new ChunkInfo(0, 0, 0, 0, CompressionCodec.UNCOMPRESSED, obstacle);
    }
}
