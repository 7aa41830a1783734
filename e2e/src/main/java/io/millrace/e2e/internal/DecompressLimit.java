package io.millrace.e2e.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.xerial.snappy.Snappy;

/**
 * The limit of any reader: two threads read every page of Snappy files and decompress it, in buffers that they use again,
 * and decode nothing. It shares no code with Millrace, and finds the pages before it starts the clock.
 */
public final class DecompressLimit {
    private static final int WORKERS = 2;
    private static final int PASSES = 7;

    private record Page(Path file, long position, int stored, int size) {}

    private DecompressLimit() {}

    /** Takes a folder of files, and prints the rows a second. */
    public static void main(String[] args) throws Exception {
        List<Page> pages = new ArrayList<>();
        long rows = 0;
        try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of(args[0]), "*.parquet")) {
            for (Path file : files) {
                rows += findPages(file, pages);
            }
        }
        long[] nanos = new long[PASSES];
        ExecutorService pool = Executors.newFixedThreadPool(WORKERS);
        try {
            for (int pass = 0; pass < PASSES; pass++) {
                AtomicInteger next = new AtomicInteger();
                Callable<Long> work = () -> unpack(pages, next);
                long start = System.nanoTime();
                long bytes = 0;
                for (Future<Long> done : pool.invokeAll(Collections.nCopies(WORKERS, work))) {
                    bytes += done.get();
                }
                nanos[pass] = System.nanoTime() - start;
                if (bytes != pages.stream().mapToLong(Page::size).sum()) {
                    throw new IllegalStateException("The pages have not the sizes that their headers claim.");
                }
            }
        } finally {
            pool.shutdown();
        }
        Arrays.sort(nanos);
        System.out.println(Math.round(rows * 1e9 / (double) nanos[PASSES / 2]));
    }

    /** Returns the file's rows. */
    private static long findPages(Path file, List<Page> pages) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer length = ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN);
            channel.read(length, channel.size() - 8);
            InputStream in = Channels.newInputStream(channel.position(channel.size() - 8 - length.getInt(0)));
            FileMetaData footer = Util.readFileMetaData(in);
            for (RowGroup group : footer.getRow_groups()) {
                for (ColumnChunk chunk : group.getColumns()) {
                    ColumnMetaData meta = chunk.getMeta_data();
                    long start = meta.isSetDictionary_page_offset()
                            ? meta.getDictionary_page_offset()
                            : meta.getData_page_offset();
                    channel.position(start);
                    while (channel.position() < start + meta.getTotal_compressed_size()) {
                        PageHeader header = Util.readPageHeader(in);
                        pages.add(new Page(
                                file,
                                channel.position(),
                                header.getCompressed_page_size(),
                                header.getUncompressed_page_size()));
                        channel.position(channel.position() + header.getCompressed_page_size());
                    }
                }
            }
            return footer.getNum_rows();
        }
    }

    private static long unpack(List<Page> pages, AtomicInteger next) throws IOException {
        int most = pages.stream()
                .mapToInt(page -> Math.max(page.stored(), page.size()))
                .max()
                .orElseThrow();
        ByteBuffer stored = ByteBuffer.allocateDirect(most);
        ByteBuffer unpacked = ByteBuffer.allocateDirect(most);
        Map<Path, FileChannel> files = new HashMap<>();
        long bytes = 0;
        for (int i = next.getAndIncrement(); i < pages.size(); i = next.getAndIncrement()) {
            Page page = pages.get(i);
            FileChannel channel =
                    files.containsKey(page.file()) ? files.get(page.file()) : FileChannel.open(page.file());
            files.put(page.file(), channel);
            channel.read(stored.clear().limit(page.stored()), page.position());
            bytes += Snappy.uncompress(stored.flip(), unpacked.clear());
        }
        for (FileChannel channel : files.values()) {
            channel.close();
        }
        return bytes;
    }
}
