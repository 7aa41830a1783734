package io.millrace.serializers.internal.images;

import java.util.ArrayList;
import java.util.List;

/**
 * A baseline or progressive JPEG of 8 bits. ImageIO is not used: it fills a damaged image with gray, and its speed and
 * its samples depend on the libjpeg that the JDK was built with. Color profiles and EXIF are stepped over.
 */
final class Jpeg implements EncodedImage {
    private static final int HUFFMAN_TABLES = 0xc4;
    private static final int START_OF_IMAGE = 0xd8;
    private static final int START_OF_SCAN = 0xda;
    private static final int QUANTIZATION_TABLES = 0xdb;
    private static final int RESTART_INTERVAL = 0xdd;
    private static final int JFIF = 0xe0;
    private static final int ADOBE = 0xee;

    private final byte[] cell;
    private final int from;
    private final int length;
    private final JpegFrame frame;
    private final JpegColors colors;

    /** Reads up to the first scan, but for the tables. */
    Jpeg(byte[] cell, int from, int length) {
        this.cell = cell;
        this.from = from;
        this.length = length;
        JpegSegments segments = new JpegSegments(cell, from, length);
        JpegFrame found = null;
        boolean jfif = false;
        int transform = JpegColors.NO_ADOBE_SEGMENT;
        for (int marker = segments.nextMarker(); marker != START_OF_SCAN; marker = segments.nextMarker()) {
            if (marker == JFIF) {
                jfif |= segments.readTag("JFIF\0", 9);
            } else if (marker == ADOBE && segments.readTag("Adobe", 7)) {
                // The transform follows a version and two words of flags.
                for (int i = 0; i < 7; i++) {
                    transform = segments.readByte();
                }
            } else if (marker >= 0xc0 && marker <= 0xc2 && found == null) {
                found = JpegFrame.read(segments, marker == 0xc2);
            } else if (marker == 0xc9 || marker == 0xca) {
                throw ImageHeaders.unsupported("a JPEG with arithmetic coding");
            } else if (marker >> 4 == 0xc && marker > 0xc2 && marker % 4 != 0) {
                throw ImageHeaders.unsupported("a lossless or hierarchical JPEG");
            } else if (marker == 0xf7) {
                throw ImageHeaders.unsupported("a JPEG-LS image");
            } else {
                checkExpected(marker);
            }
        }
        if (found == null) {
            throw JpegSegments.damaged("it lacks its frame header");
        }
        frame = found;
        colors = JpegColors.of(frame.components(), jfif, transform);
    }

    @Override
    public ImageHeader header() {
        return new ImageHeader("JPEG", frame.height(), frame.width(), colors.inHeader(), 8, false);
    }

    @Override
    public void decode(byte[] target, int at, Workspace workspace) {
        List<JpegPlane> planes = new ArrayList<>();
        for (JpegFrame.Component component : frame.components()) {
            planes.add(new JpegPlane(frame, component, workspace));
        }
        JpegTransform transform = new JpegTransform();
        decodeScans(planes, transform, workspace);
        for (JpegPlane plane : planes) {
            if (!plane.isBegun()) {
                throw JpegSegments.damaged("it ends before each component has had a scan");
            } else if (frame.progressive()) {
                plane.transform(transform);
            }
        }
        transform.flush();
        writePixels(planes, target, at, workspace);
    }

    private void writePixels(List<JpegPlane> planes, byte[] target, int at, Workspace workspace) {
        int width = frame.width();
        int stripRows = Math.min(Math.max(JpegYcc.STRIP_PIXELS / width, 1), frame.height());
        List<JpegUpsampler> upsamplers = planes.stream()
                .map(plane -> new JpegUpsampler(plane, width, stripRows, workspace))
                .toList();
        JpegYcc ycc = new JpegYcc(stripRows * width);
        byte[][] strips = new byte[planes.size()][];
        int rowBytes = header().raster().rowBytes();
        for (int y = 0; y < frame.height(); y += stripRows) {
            int rows = Math.min(stripRows, frame.height() - y);
            for (int i = 0; i < strips.length; i++) {
                strips[i] = upsamplers.get(i).rows(y, rows);
            }
            colors.convert(strips, rows * width, ycc, target, at + y * rowBytes);
        }
    }

    private void decodeScans(List<JpegPlane> planes, JpegTransform transform, Workspace workspace) {
        JpegSegments segments = new JpegSegments(cell, from, length);
        JpegBits bits = new JpegBits(segments, workspace);
        JpegTables tables = new JpegTables();
        int interval = 0;
        boolean scanned = false;
        for (int marker = segments.nextMarker(); marker != JpegSegments.END_OF_IMAGE; marker = segments.nextMarker()) {
            if (marker == QUANTIZATION_TABLES) {
                tables.readQuantization(segments);
            } else if (marker == HUFFMAN_TABLES) {
                tables.readHuffman(segments);
            } else if (marker == RESTART_INTERVAL) {
                interval = segments.readShort();
            } else if (marker == START_OF_SCAN) {
                new JpegScan(frame, planes, segments, tables, bits, transform).decode(interval);
                scanned = true;
            } else if (scanned) {
                checkExpected(marker);
            }
        }
    }

    /** Refuses a marker that is reserved, or that begins or ends an image or a frame. */
    private static void checkExpected(int marker) {
        boolean framing = marker >> 4 == 0xc && marker != HUFFMAN_TABLES && marker != 0xcc;
        if (framing
                || (marker > 1 && marker < 0xc0)
                || marker == START_OF_IMAGE
                || marker == JpegSegments.END_OF_IMAGE) {
            throw JpegSegments.damaged("it has the marker 0x" + Integer.toHexString(marker) + " out of place");
        }
    }
}
