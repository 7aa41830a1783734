package io.millrace.serializers.internal.images;

import io.millrace.serializers.internal.io.BadDataException;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Recognizes an image by its first bytes. */
public final class ImageHeaders {
    private record Signature(String format, int offset, String text) {
        boolean matches(byte[] cell, int from, int length) {
            boolean matches = offset + text.length() <= length;
            for (int i = 0; matches && i < text.length(); i++) {
                matches = (cell[from + offset + i] & 0xff) == text.charAt(i);
            }
            return matches;
        }
    }

    private static final Signature JPEG = new Signature("JPEG", 0, "\377\330\377");
    private static final Signature PNG = new Signature("PNG", 0, "\211PNG\r\n\032\n");
    private static final List<Signature> OTHERS = List.of(
            new Signature("a WebP", 8, "WEBP"),
            new Signature("a GIF", 0, "GIF8"),
            new Signature("a BMP", 0, "BM"),
            new Signature("a TIFF", 0, "II*\0"),
            new Signature("a TIFF", 0, "MM\0*"),
            new Signature("an AVIF", 4, "ftypavi"),
            new Signature("a HEIC", 4, "ftyphei"),
            new Signature("a JPEG 2000", 4, "jP  "),
            new Signature("a JPEG 2000", 0, "\377O\377Q"),
            new Signature("a JPEG XL", 4, "JXL "),
            new Signature("a JPEG XL", 0, "\377\n"));

    private ImageHeaders() {}

    /** Null unless the cell begins as a PNG or JPEG that can be decoded. */
    public static @Nullable ImageHeader read(byte[] cell, int from, int length) {
        try {
            return open(cell, from, length).header();
        } catch (BadDataException e) {
            return null;
        }
    }

    static EncodedImage open(byte[] cell, int from, int length) {
        if (JPEG.matches(cell, from, length)) {
            return new Jpeg(cell, from, length);
        } else if (PNG.matches(cell, from, length)) {
            return new Png(cell, from, length);
        }
        for (Signature other : OTHERS) {
            if (other.matches(cell, from, length)) {
                throw unsupported(other.format() + " image");
            }
        }
        String start = HexFormat.ofDelimiter(" ").formatHex(cell, from, from + Math.min(length, 8));
        throw new BadDataException("it is neither a PNG nor a JPEG, but "
                + (length == 0 ? "is empty" : "begins with the bytes " + start) + ".");
    }

    static BadDataException unsupported(String what) {
        return new BadDataException("it is " + what + ", which is not supported."
                + " Store it as a PNG or an ordinary JPEG, or read the column as bytes.");
    }
}
