package io.millrace.serializers.parquet;

import io.airlift.compress.lz4.Lz4Compressor;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** parquet-java's own compressors, and two stand-ins for those that need native libraries. */
final class Compressors {
    private static final CodecFactory STANDARD = new CodecFactory(new PlainParquetConfiguration(), 4096);

    private Compressors() {}

    static BytesInputCompressor of(CompressionCodecName codec) {
        if (codec != CompressionCodecName.LZ4 && codec != CompressionCodecName.BROTLI) {
            return STANDARD.getCompressor(codec);
        }
        return new BytesInputCompressor() {
            @Override
            public BytesInput compress(BytesInput input) throws IOException {
                byte[] bytes = input.toInputStream().readAllBytes();
                return BytesInput.from(codec == CompressionCodecName.LZ4 ? hadoopLz4(bytes) : storedBrotli(bytes));
            }

            @Override
            public CompressionCodecName getCodecName() {
                return codec;
            }

            @Override
            public void release() {}
        };
    }

    private static byte[] lz4Block(byte[] bytes, int from, int count) {
        Lz4Compressor compressor = new Lz4Compressor();
        byte[] block = new byte[compressor.maxCompressedLength(count)];
        return Arrays.copyOf(block, compressor.compress(bytes, from, count, block, 0, block.length));
    }

    /** Frames of 1000 bytes in blocks of 400, so that most pages have several of each. */
    private static byte[] hadoopLz4(byte[] bytes) throws IOException {
        ByteArrayOutputStream result = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(result);
        for (int frame = 0; frame < bytes.length; frame += 1000) {
            int end = Math.min(frame + 1000, bytes.length);
            out.writeInt(end - frame);
            for (int from = frame; from < end; from += 400) {
                byte[] block = lz4Block(bytes, from, Math.min(400, end - from));
                out.writeInt(block.length);
                out.write(block);
            }
        }
        return result.toByteArray();
    }

    /** Uncompressed meta-blocks (RFC 7932, section 9.2). The first is preceded by a zero bit for the window size. */
    private static byte[] storedBrotli(byte[] bytes) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (int from = 0; from < bytes.length; from += 5000) {
            int count = Math.min(5000, bytes.length - from);
            int header = ((count - 1) << 3 | 1 << 19) << (from == 0 ? 1 : 0);
            out.write(header);
            out.write(header >> 8);
            out.write(header >> 16);
            out.write(bytes, from, count);
        }
        out.write(bytes.length == 0 ? 6 : 3);
        return out.toByteArray();
    }
}
