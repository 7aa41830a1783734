package io.millrace.serializers.internal.images;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** A PNG. Text, color profiles and the further frames of an animation are stepped over, and never inflated. */
final class Png implements EncodedImage {
    /** The pixels at every so many columns and rows. */
    private record Pass(int left, int top, int across, int down) {}

    private static final List<Pass> WHOLE = List.of(new Pass(0, 0, 1, 1));
    private static final List<Pass> ADAM7 = List.of(
            new Pass(0, 0, 8, 8),
            new Pass(4, 0, 8, 8),
            new Pass(0, 4, 4, 8),
            new Pass(2, 0, 4, 4),
            new Pass(0, 2, 2, 4),
            new Pass(1, 0, 2, 2),
            new Pass(0, 1, 1, 2));

    /** Rows are inflated several at once, since zlib is slow near the ends of its output. */
    private static final int STRIP_BYTES = 128 << 10;

    private final PngChunks chunks;
    private final ImageHeader header;
    private final List<Pass> passes;
    private ByteBuffer palette = ByteBuffer.allocate(0);
    private ByteBuffer transparency = ByteBuffer.allocate(0);

    Png(byte[] cell, int from, int length) {
        chunks = new PngChunks(cell, from, length);
        chunks.advance();
        if (!chunks.is("IHDR") || chunks.length() != 13) {
            throw PngChunks.damaged("it does not begin with its header");
        }
        chunks.verify();
        ByteBuffer fields = chunks.content();
        int width = fields.getInt();
        int height = fields.getInt();
        int depth = fields.get() & 0xff;
        ImageHeader.Colors colors = colors(fields.get() & 0xff, depth);
        int methods = fields.getShort();
        int interlace = fields.get() & 0xff;
        if (width <= 0 || height <= 0) {
            throw PngChunks.damaged("its size is " + height + "x" + width);
        } else if (methods != 0 || interlace > 1) {
            throw PngChunks.damaged("its header names an unknown method");
        }
        passes = interlace == 1 ? ADAM7 : WHOLE;
        readUpToPixels();
        if (colors == ImageHeader.Colors.PALETTE && palette.limit() < 3) {
            throw PngChunks.damaged("it lacks its palette");
        }
        boolean transparent = switch (colors) {
            case GRAY -> transparency.limit() == 2;
            case RGB -> transparency.limit() == 6;
            case PALETTE -> transparency.limit() > 0;
            default -> false;
        };
        header = new ImageHeader("PNG", height, width, colors, depth, transparent);
    }

    @Override
    public ImageHeader header() {
        return header;
    }

    @Override
    public void decode(byte[] target, int at, Workspace workspace) {
        PngPixels pixels = new PngPixels(header, palette, transparency);
        long widest = 1 + ((long) header.width() * pixels.storedBits() + 7) / 8;
        byte[] strip = widest > STRIP_BYTES / 2
                ? workspace.expanded(2 * widest, "two of its rows")
                : workspace.bounded(STRIP_BYTES, "its rows");
        try (PngStream stream = new PngStream(chunks)) {
            for (Pass pass : passes) {
                if (pass.left() < header.width() && pass.top() < header.height()) {
                    decodePass(pass, stream, strip, pixels, target, at);
                }
            }
            stream.finish(strip);
        }
    }

    /** The strip holds the last row of the strip before, and then new rows, each behind its filter's byte. */
    private void decodePass(Pass pass, PngStream stream, byte[] strip, PngPixels pixels, byte[] target, int at) {
        Raster raster = header.raster();
        int width = (raster.width() - pass.left() - 1) / pass.across() + 1;
        int height = (raster.height() - pass.top() - 1) / pass.down() + 1;
        int stride = 1 + (int) (((long) width * pixels.storedBits() + 7) / 8);
        int storedStep = Math.max(pixels.storedBits() / 8, 1);
        int step = pass.across() * raster.pixelBytes();
        Arrays.fill(strip, 0, stride, (byte) 0);
        for (int y = 0; y < height; ) {
            int rows = Math.min(strip.length / stride - 1, height - y);
            stream.readFully(strip, stride, rows * stride);
            for (int row = 1; row <= rows; row++, y++) {
                int start = row * stride + 1;
                PngFilters.undo(strip, start, start - stride, stride - 1, storedStep);
                int out = (pass.top() + y * pass.down()) * raster.rowBytes() + pass.left() * raster.pixelBytes();
                pixels.expand(strip, start, width, target, at + out, step);
            }
            System.arraycopy(strip, rows * stride, strip, 0, stride);
        }
    }

    private void readUpToPixels() {
        for (chunks.advance(); !chunks.is("IDAT"); chunks.advance()) {
            chunks.verify();
            if (chunks.is("PLTE")) {
                palette = chunks.content();
            } else if (chunks.is("tRNS")) {
                transparency = chunks.content();
            } else if (chunks.isCritical()) {
                throw PngChunks.damaged("it has the chunk " + chunks.printableType() + " before any pixels");
            }
        }
    }

    private static ImageHeader.Colors colors(int type, int depth) {
        ImageHeader.Colors colors = switch (type) {
            case 0 -> ImageHeader.Colors.GRAY;
            case 2 -> ImageHeader.Colors.RGB;
            case 3 -> ImageHeader.Colors.PALETTE;
            case 4 -> ImageHeader.Colors.GRAY_ALPHA;
            case 6 -> ImageHeader.Colors.RGBA;
            default -> throw PngChunks.damaged("it has the unknown color type " + type);
        };
        int least = type == 0 || type == 3 ? 1 : 8;
        if (Integer.bitCount(depth) != 1 || depth < least || depth > (type == 3 ? 8 : 16)) {
            throw PngChunks.damaged("it has " + depth + " bits a sample with the color type " + type);
        }
        return colors;
    }
}
