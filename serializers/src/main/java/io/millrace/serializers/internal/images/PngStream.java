package io.millrace.serializers.internal.images;

import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** The inflated content of a PNG's IDAT chunks. */
final class PngStream implements AutoCloseable {
    /** Some writers leave bytes after the last row. They are inflated only to reach the checksum. */
    private static final int MOST_SURPLUS = 1 << 20;

    private final PngChunks chunks;
    private final Inflater inflater = new Inflater();

    /** The chunks stand at the first IDAT. */
    PngStream(PngChunks chunks) {
        this.chunks = chunks;
    }

    void readFully(byte[] target, int at, int length) {
        if (read(target, at, length) < length) {
            throw PngChunks.damaged("it holds fewer pixels than its header says");
        }
    }

    /** Checks the rest of the image. */
    void finish(byte[] scratch) {
        for (long surplus = 0; !inflater.finished(); ) {
            surplus += read(scratch, 0, scratch.length);
            if (surplus > MOST_SURPLUS) {
                throw PngChunks.damaged("it holds far more pixels than its header says");
            }
        }
        chunks.verify();
        while (!chunks.is("IEND")) {
            chunks.advance();
            chunks.verify();
        }
    }

    @Override
    public void close() {
        inflater.end();
    }

    private int read(byte[] target, int at, int length) {
        int done = 0;
        try {
            while (done < length && !inflater.finished()) {
                int count = inflater.inflate(target, at + done, length - done);
                done += count;
                if (inflater.needsDictionary()) {
                    throw PngChunks.damaged("its pixels need a zlib dictionary");
                } else if (count == 0 && !inflater.finished() && inflater.needsInput()) {
                    feed();
                }
            }
        } catch (DataFormatException e) {
            throw PngChunks.damaged("its pixels do not inflate (" + e.getMessage() + ")");
        }
        return done;
    }

    private void feed() {
        if (!chunks.is("IDAT")) {
            throw PngChunks.damaged("its compressed pixels end early");
        }
        chunks.verify();
        inflater.setInput(chunks.content());
        chunks.advance();
    }
}
