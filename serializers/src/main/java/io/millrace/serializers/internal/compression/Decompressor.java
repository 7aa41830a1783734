package io.millrace.serializers.internal.compression;

import com.github.luben.zstd.ZstdDecompressCtx;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.millrace.serializers.internal.io.BadDataException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** Decompresses pages for one reader, without Hadoop. Not thread-safe. */
public final class Decompressor implements AutoCloseable {
    private @Nullable ZstdDecompressCtx zstd;

    /** Refuses a size that the codec cannot reach from so few bytes, before a buffer is allocated for it. */
    public static void checkClaim(CompressionCodec codec, int stored, int claimed) {
        long greatestRatio = switch (codec) {
            case UNCOMPRESSED -> 1;
            case SNAPPY -> 22;
            case LZ4, LZ4_RAW -> 255;
            case GZIP -> 1032;
            case ZSTD -> 32 << 10;
            case BROTLI, LZO -> Integer.MAX_VALUE;
        };
        if (claimed > stored * greatestRatio) {
            throw BadDataException.damaged("a " + codec + " page of " + stored + " bytes claims to hold " + claimed);
        }
    }

    /** Fills exactly {@code size} bytes of the target from {@code length} bytes of the source. */
    public void decompress(
            CompressionCodec codec, byte[] source, int from, int length, byte[] target, int at, int size) {
        int produced;
        try {
            produced = switch (codec) {
                case UNCOMPRESSED -> copy(source, from, length, target, at, size);
                case SNAPPY ->
                    Snappy.uncompressedLength(source, from, length) == size
                            ? Snappy.uncompress(source, from, length, target, at)
                            : -1;
                case ZSTD -> zstd().decompressByteArray(target, at, size, source, from, length);
                case LZ4_RAW -> new Lz4Decompressor().decompress(source, from, length, target, at, size);
                case LZ4 -> legacyLz4(source, from, length, target, at, size);
                case GZIP ->
                    drain(
                            new GZIPInputStream(new ByteArrayInputStream(source, from, length), 32 << 10),
                            target,
                            at,
                            size);
                case BROTLI ->
                    drain(new BrotliInputStream(new ByteArrayInputStream(source, from, length)), target, at, size);
                case LZO ->
                    throw new BadDataException(
                            "it is compressed with LZO, which Millrace does not read. Rewrite it with Snappy or zstd.");
            };
        } catch (BadDataException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw BadDataException.damaged("a " + codec + " page does not decompress (" + e.getMessage() + ")");
        }
        if (produced != size) {
            throw BadDataException.damaged(
                    "a " + codec + " page does not hold the " + size + " bytes that its header claims");
        }
    }

    private static int copy(byte[] source, int from, int length, byte[] target, int at, int size) {
        System.arraycopy(source, from, target, at, Math.min(length, size));
        return length;
    }

    private static int drain(InputStream stream, byte[] target, int at, int size) throws IOException {
        try (stream) {
            int read = stream.readNBytes(target, at, size);
            return stream.read() < 0 ? read : -1;
        }
    }

    /** The codec named LZ4 means Hadoop's framing to parquet-java, and meant a raw block to early parquet-cpp. */
    private static int legacyLz4(byte[] source, int from, int length, byte[] target, int at, int size) {
        try {
            return hadoopLz4(source, from, length, target, at, size);
        } catch (RuntimeException notFramed) {
            return new Lz4Decompressor().decompress(source, from, length, target, at, size);
        }
    }

    /** Each frame is its big-endian size, then blocks that each start with their big-endian stored length. */
    private static int hadoopLz4(byte[] bytes, int from, int length, byte[] target, int at, int size) {
        ByteBuffer source = ByteBuffer.wrap(bytes, from, length);
        int done = 0;
        while (source.hasRemaining()) {
            int frame = source.getInt();
            int frameEnd = Objects.checkFromIndexSize(done, frame, size) + frame;
            while (done < frameEnd) {
                int block = source.getInt();
                int start = Objects.checkFromIndexSize(source.position(), block, source.limit());
                done += new Lz4Decompressor().decompress(bytes, start, block, target, at + done, frameEnd - done);
                source.position(start + block);
            }
        }
        return done;
    }

    private ZstdDecompressCtx zstd() {
        if (zstd == null) {
            zstd = new ZstdDecompressCtx();
        }
        return zstd;
    }

    @Override
    public void close() {
        if (zstd != null) {
            zstd.close();
            zstd = null;
        }
    }
}
