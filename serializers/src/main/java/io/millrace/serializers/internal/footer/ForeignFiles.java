package io.millrace.serializers.internal.footer;

import io.millrace.serializers.internal.io.BadDataException;
import io.millrace.serializers.internal.io.InputFile;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** Guesses from its first bytes why a file does not end as Parquet does. */
final class ForeignFiles {
    private static final Map<String, String> SIGNATURES = Map.of(
            "ARROW1", "an Arrow IPC file",
            "ORC", "an ORC file",
            "Obj\u0001", "an Avro file",
            "PK\u0003\u0004", "a zip archive",
            "\u001f\u008b", "a gzip file; unpack it first",
            "\u0093NUMPY", "a NumPy file",
            "\u0089HDF", "an HDF5 file",
            "<", "a web page or XML, as a failed download leaves");

    private static final String LFS = "version https://git-lfs";

    private ForeignFiles() {}

    /** The rest of a sentence that begins with the file's name. */
    static BadDataException explain(InputFile file) {
        byte[] bytes = new byte[(int) Math.min(file.length(), 64)];
        file.read(0, bytes, 0, bytes.length);
        String head = new String(bytes, StandardCharsets.ISO_8859_1);
        boolean meant = !head.isEmpty() && (isParquet(head) || head.startsWith(LFS));
        return new BadDataException(
                describe(head), meant ? BadDataException.Kind.DAMAGED : BadDataException.Kind.FOREIGN);
    }

    private static boolean isParquet(String head) {
        return head.startsWith("PAR1") || head.startsWith("PARE") || "PAR1".startsWith(head);
    }

    private static String describe(String head) {
        if (head.isEmpty()) {
            return "is empty, so it is not a Parquet file. Its writer may have failed, or may still be running.";
        } else if (isParquet(head)) {
            return "is truncated: it begins as Parquet does, but has no footer. Its upload or its writer did not finish.";
        } else if (head.startsWith(LFS)) {
            return "is a Git LFS pointer, not the data. Run 'git lfs pull' in its repository.";
        }
        for (Map.Entry<String, String> signature : SIGNATURES.entrySet()) {
            if (head.startsWith(signature.getKey())) {
                return "is not a Parquet file. It looks like " + signature.getValue() + ".";
            }
        }
        boolean text = head.chars().allMatch(c -> c >= ' ' || Character.isWhitespace(c));
        return "is not a Parquet file." + (text ? " It looks like text, such as CSV or JSON." : "");
    }
}
